"""Reading and writing graph files, without any server."""
