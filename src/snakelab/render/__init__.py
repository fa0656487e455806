"""What people see: terminal displays, pictures and plots."""
