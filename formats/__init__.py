"""Reading and writing file formats: lines, tables, XML, TMX and TBX. Files in, records out."""
