"""From files to stored graphs, sentences and corpus statistics."""
