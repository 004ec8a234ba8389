/-- The payoff x'Ay, where `A` is a list of rows. -/
def bilinear (A : List (List K)) (x y : List K) : K :=
  dot x (A.map fun row => dot row y)

/-- Player one mixes the rows, and player two mixes the columns. -/
def matrixGame (A : List (List K)) : Game K (List K) where
  IsStrategy
    | .one, x => IsDistribution A.length x
    | .two, y => IsDistribution (A.headD []).length y
  payoff := bilinear A
