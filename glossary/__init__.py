"""Private. Glossary entries, reviews and their file formats."""
