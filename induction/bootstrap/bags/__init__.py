"""Comparing entities as bags of items, such as neighbours, values, words and n-grams.

One graph is the query and the other the index. A dictionary translates the query's items into the index's,
and a pair is the better the more of the index entity's bags the query entity explains.
"""
