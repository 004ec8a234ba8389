/-! ### Mixtures of plans, against which every plan is tried -/

def planPayoff (actions : Player → List Nat) (tree : Tree Formula) (x y : List Nat) : Formula :=
  tree.formula (surely 0 (.num 1) (actions .one) x) (surely 0 (.num 1) (actions .two) y)

def planChecker (actions : Player → List Nat) (tree : Tree Formula) :=
  mixedChecker (fun p plan => .ofBool (plan ∈ plans (actions p))) (planPayoff actions tree)
    fun p m v (_ : Unit) => .all (plans (actions p.other)) fun reply =>
      .asGood p (.mean m (facing (planPayoff actions tree) p · reply)) v

theorem plan_exact (env : Nat → K) (actions tree) : (planChecker actions tree).Exact env
    (planGame actions (tree.map (·.val env))) (readMixture env id) := by
  have rows (actions plan) :
      (surely 0 (.num 1) actions plan).map (vals env) = surely 0 1 actions plan := by
    simp only [surely, List.map_zipWith, List.map_map, Function.comp_def, apply_ite (Formula.val env)]
    rfl
  have pays (x y) := tree.val_formula (env := env)
    (surely 0 (.num 1) (actions .one) x) (surely 0 (.num 1) (actions .two) y)
  simp only [rows] at pays
  refine mixed_exact (fun _ _ => holds_ofBool.trans decide_eq_true_iff) pays fun p m v _ h b mem => ?_
  refine (congrArg (AsGood p · _) (val_mean fun _ _ _ => ?_)).mp
    (holds_asGood.mp (holds_all.mp h b mem))
  cases p <;> exact pays ..
