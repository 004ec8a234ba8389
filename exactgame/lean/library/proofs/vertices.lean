/-! ### The extreme strategies of a constrained game -/

def Polytope.holdsVars (P : Polytope Formula) : Cond :=
  (P.map (·.subst (behind P.size))).member (vars P.size)

theorem constrained_extreme (env : Nat → K) (A first second) (p : Player) (list) :
    Rule env (Census.goal (constrainedChecker A first second) A (p.pick first second).size
        (p.pick first second).holdsVars p list)
      (AreExtreme (constrainedGame (A.map (vals env)) (first.map (·.val env)) (second.map (·.val env)))
        p (list.map (vals env))) := by
  refine (constrained_exact env A first second).extreme A _ _ p list rfl fun x h => ?_
  have is : ((p.pick first second).map (·.val env)).Contains x := by cases p <;> exact h
  generalize p.pick first second = P at is
  refine ⟨is.1, Polytope.holds_member.mpr ?_⟩
  rw [vals_vars (n := P.size) is.1]
  simpa only [Polytope.map, List.map_map, Function.comp_def, val_lifted] using is
