/-! ### The expected payoff of a tree, as a formula -/

mutual
def Tree.formula (x y : List (List Formula)) : Tree Formula → Formula
  | .leaf a => a
  | .pays a next => .add a (next.formula x y)
  | .node mover children => .dot (mover.odds x y) (Tree.formulas x y children)
def Tree.formulas (x y : List (List Formula)) : List (Tree Formula) → List Formula
  | [] => []
  | t :: ts => t.formula x y :: Tree.formulas x y ts
end

mutual
theorem Tree.val_formula (x y) : ∀ t : Tree Formula, (t.formula x y).val env
    = (t.map (·.val env)).expected (x.map (vals env)) (y.map (vals env))
  | .leaf _ => rfl
  | .pays a next => congrArg (a.val env + ·) (next.val_formula x y)
  | .node mover children => val_dot.trans <| congr
    (congrArg dot (by cases mover <;> first | rfl | exact (vals_getD ..).symm))
    (Tree.val_formulas x y children)
theorem Tree.val_formulas (x y) : ∀ ts, vals env (Tree.formulas x y ts)
    = Tree.expectedAll (x.map (vals env)) (y.map (vals env)) (Tree.mapAll (·.val env) ts)
  | [] => rfl
  | t :: ts => congr (congrArg List.cons (t.val_formula x y)) (Tree.val_formulas x y ts)
end
