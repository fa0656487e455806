"""What the browser tests do to a page again and again."""

from playwright.sync_api import expect


def figure(page, label):
    return page.get_by_role("group", name=label, exact=True).first.locator("[data-figure]")


def number(page, label):
    return int(figure(page, label).inner_text().split()[0].replace(",", ""))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def flat_out(page):
    page.get_by_role("slider", name="Speed").press("End")


def press_and_wait(page, key):
    """A key that makes one move."""
    before = number(page, "Moves")
    page.keyboard.press(key)
    expect(figure(page, "Moves")).to_have_text(f"{before + 1:,}")


def head(page):
    return int(page.locator(".board").first.get_attribute("data-head"))
