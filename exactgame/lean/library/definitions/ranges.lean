/-- The whole numbers from `first` to `last`. -/
def between (first last : Rat) : List Rat :=
  (List.range (last.floor + 1 - first.ceil).toNat).map fun k : Nat => (first.ceil + k : Int)

def quotient (a b : Rat) : Rat := (a / b).floor
def remainder (a b : Rat) : Rat := a - b * quotient a b
def sign (a : Rat) : Rat := if 0 < a then 1 else if a < 0 then -1 else 0
def factorial (n : Rat) : Rat := (between 1 n).foldl (· * ·) 1
def binomial (a k : Rat) : Rat :=
  if k < 0 then 0 else (between 1 k).foldl (fun product i => product * (a + 1 - i) / i) 1
