"""Private. Errors, progress and the records that stages exchange."""
