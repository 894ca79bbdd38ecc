"""The search for a pose: a shape's candidate frames, the choice among them, and fitting one shape to another.

`unit_shape` and `unit_parts` centre and scale a body. `orient` then runs `candidates` and `selection`, and `align`
runs `candidates` and `matching`, which refines by `fitting`. `symmetry` tells which frames are alike. Their words:

frame     three axes at right angles, as the rows of a rotation matrix
gap       how far apart two variances are; where there is none they tie, and the tensor cannot choose their axes
ripple    a repeating departure from a circle or a ball, such as the four corners of a square
pole      a direction in which a ripple on a ball peaks, such as a cube's face
node      one of a few fixed directions; the moments along them give those along any other
landmark  a point of the surface at which two poses are compared
mark      a point's mass as a fourth coordinate, so that unlike atoms do not match
witness   a landmark where an earlier fit was bad, kept to expose the next bad fit early
seam      a face where two solid parts touch, which is no surface of their sum
"""
