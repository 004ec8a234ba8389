/-- `x` is a weighted average of the listed strategies. -/
def IsMixtureOf (list : List (List K)) (x : List K) : Prop :=
  ∃ weights, IsDistribution list.length weights ∧
    ∀ i < x.length, nth x i = dot weights (list.map (nth · i))

/-- The list holds just the extreme optimal strategies: each is optimal, every optimal strategy is
a mixture of them, and none is a mixture of the others. -/
def AreExtreme (g : Game K (List K)) (p : Player) (list : List (List K)) : Prop :=
  (∀ s ∈ list, IsOptimal g p s) ∧ (∀ s, IsOptimal g p s → IsMixtureOf list s) ∧
    ∀ i < list.length, ¬IsMixtureOf (list.eraseIdx i) (list.getD i [])
