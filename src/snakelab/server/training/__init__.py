"""Starting runs from the browser, and showing them."""
