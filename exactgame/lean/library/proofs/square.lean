/-! ### The square, where the reply is a further variable -/

/-- The variables of a constraint begin with the player's, and those of the payoff with both. -/
structure Square where
  size : Player → Nat
  (first second : Cond)
  payoff : Formula

namespace Square
variable (s : Square)

def constraint : Player → Cond
  | .one => s.first
  | .two => s.second

def allows (old : Nat → Formula) (p : Player) (x : List Formula) : Cond :=
  .and (.ofBool (x.length == s.size p)) <| (s.constraint p).subst (push (s.size p) x old)

def pays (old : Nat → Formula) (x y : List Formula) : Formula :=
  s.payoff.subst (push (s.size .one) x (push (s.size .two) y old))

def checker := mixedChecker (s.allows .var) (s.pays .var) fun p m v =>
  let n := s.size p.other
  let lift (a : Formula) := a.subst (behind n)
  Cond.forAll n (s.allows (behind n) p.other (vars n)) fun _ : Unit => .asGood p
    (.sum (m.map fun e => .mul (lift e.1) (facing (s.pays (behind n)) p (e.2.map lift) (vars n))))
    (lift v)

theorem holds_allows {old p x} : (s.allows old p x).Holds env ↔ (vals env x).length = s.size p ∧
    (s.constraint p).Holds (push (s.size p) (vals env x) fun i => (old i).val env) := by
  simp only [allows, holds_and, holds_ofBool, Cond.holds_subst, val_push, beq_iff_eq, List.length_map]

theorem val_pays {old x y} : (s.pays old x y).val env = s.payoff.val
    (push (s.size .one) (vals env x) (push (s.size .two) (vals env y) fun i => (old i).val env)) := by
  rw [pays, Formula.val_subst, val_push, val_push]

theorem exact (env : Nat → K) (s : Square) : s.checker.Exact env
    (squareGame s.size (fun x => s.first.Holds (push (s.size .one) x env))
      (fun y => s.second.Holds (push (s.size .two) y env))
      fun x y => s.payoff.val (push (s.size .one) x (push (s.size .two) y env)))
    (readMixture env (vals env)) := by
  refine mixed_exact (fun p _ => by cases p <;> exact s.holds_allows) (fun _ _ => s.val_pays)
    fun p m v hint h b ok => ?_
  obtain ⟨_, good⟩ := of_forAll h b <| by
    rw [holds_allows, vals_vars ok.1, val_behind]; cases p <;> exact ok
  have reply := vals_vars (env := env) ok.1
  rw [holds_asGood, val_lifted, val_sum] at good
  refine (congrArg (fun l : List K => AsGood p l.sum _) ?_).mp good
  simp only [readMixture, List.map_map]
  refine List.map_congr_left fun e _ => ?_
  cases p <;>
    simp only [Function.comp, val_mul, val_lifted, facing, val_pays, reply, vals_lifted, val_behind]

end Square
