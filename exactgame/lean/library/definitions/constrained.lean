/-- The points x ≥ 0 with `size` coordinates for which `equations`·x = `totals`. -/
structure Polytope (α : Type) where
  size : Nat
  equations : List (List α)
  totals : List α

def Polytope.map {α β} (f : α → β) (P : Polytope α) : Polytope β :=
  ⟨P.size, P.equations.map (·.map f), P.totals.map f⟩

def Polytope.Contains (P : Polytope K) (x : List K) : Prop :=
  x.length = P.size ∧ (∀ a ∈ x, 0 ≤ a) ∧ P.equations.map (dot · x) = P.totals

/-- Each player picks a point of their polytope. -/
def constrainedGame (A : List (List K)) (first second : Polytope K) : Game K (List K) where
  IsStrategy
    | .one, x => first.Contains x
    | .two, y => second.Contains y
  payoff := bilinear A
