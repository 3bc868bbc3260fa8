"""Files in, records out: lines, tables, XML, TMX and TBX."""
