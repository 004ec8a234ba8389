/-- The expectation of `f`, under a list of pure strategies with their probabilities. -/
def mean {P : Type} (mixture : List (K × P)) (f : P → K) : K :=
  (mixture.map fun (weight, a) => weight * f a).sum

/-- Each player mixes finitely many pure strategies, of those that they are allowed. -/
def mixedGame {P : Type} (Allowed : Player → P → Prop) (pay : P → P → K) :
    Game K (List (K × P)) where
  IsStrategy p mixture := IsDistribution mixture.length (mixture.map (·.1)) ∧
    ∀ entry ∈ mixture, entry.1 ≠ 0 → Allowed p entry.2
  payoff x y := mean x fun a => mean y fun b => pay a b
