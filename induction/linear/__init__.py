"""The published method of induction: a linear map between two embedding spaces."""
