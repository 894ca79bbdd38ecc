"""From a gyroscope's log to the body that tumbled.

`finding` picks out the flights and a first tensor, `refining` fits links of exact spin to them, and `fit` joins the
two. `flight` and `result` hold what is reported.
"""
