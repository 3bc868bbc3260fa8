"""Private. Arguments in, text out."""
