"""What `-`, `|` and `&` leave of solids and flat shapes.

`regions` measures what lies within some parts and outside others. With it, `pieces` divides one piece by another, and
`overlay` does so for whole bodies and their densities. `subtraction` adds the rules for what cannot be cut.
"""
