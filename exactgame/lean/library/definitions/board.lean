/-- The expected label under a chip that is `d` places clockwise of its start. -/
def labelAt (labels chances : List K) (d : Int) : K :=
  dot chances <| (List.range labels.length).map fun start : Nat =>
    nth labels ((start + d) % labels.length).toNat

/-- How far the first `t` steps of a path move the chip. -/
def moved (path : List Int) (t : Nat) : Int := (path.take t).sum

/-- In each round, player one and then player two moves the chip, and both labels are paid. -/
def play (label : Int → K) (x y : List Int) : (rounds : Nat) → K
  | 0 => 0
  | t + 1 => play label x y t
      + (label (moved x (t + 1) + moved y t) + label (moved x (t + 1) + moved y (t + 1)))

/-- Neither player sees anything, so a pure strategy is a path: one step for each round. -/
def boardGame (labels chances : List K) (steps : Player → List Int) (rounds : Nat) :
    Game K (List (K × List Int)) :=
  mixedGame (fun p path => path.length = rounds ∧ ∀ step ∈ path, step ∈ steps p)
    fun x y => play (labelAt labels chances) x y rounds

/-- The path of `start`, then `tail` over and over, and `ending` in the last rounds. -/
def repeating (start tail ending : List Int) (rounds : Nat) : List Int :=
  (List.range (rounds - ending.length)).map
    (fun t => if t < start.length then nth start t else nth tail ((t - start.length) % tail.length))
    ++ ending
