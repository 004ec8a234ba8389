/-- A pure strategy is a list of `size` numbers that meets the player's condition. -/
def squareGame (size : Player → Nat) (First Second : List K → Prop)
    (pay : List K → List K → K) : Game K (List (K × List K)) :=
  mixedGame (fun p x => x.length = size p ∧ match p with | .one => First x | .two => Second x) pay
