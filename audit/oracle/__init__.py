"""Checks the command line's certificates in ball arithmetic, sharing no code with the library.

`ideal` holds the mathematics, `claims` the comparisons, and each other module the meaning of one
kind of table. A method with an exact law needs nothing more than its name in the command line's
list.
"""
