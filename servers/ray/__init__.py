"""Starting or joining Ray without outside contacts, and mapping work over it."""
