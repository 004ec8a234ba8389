/-! ### Constrained games

If F'q ≤ A'x, then every y ≥ 0 with Fy = f pays x'Ay ≥ q'Fy = q'f. The hint is this dual q.
-/

def Cond.pairwise (f : Formula → Formula → Cond) : List Formula → List Formula → Cond
  | [], [] => .yes
  | a :: x, b :: y => .and (f a b) (pairwise f x y)
  | _, _ => .no

theorem pairwise_eq : ∀ {x y}, (Cond.pairwise .eq x y).Holds env ↔ vals env x = vals env y
  | [], [] => iff_of_true trivial rfl
  | [], _ :: _ | _ :: _, [] => iff_of_false id nofun
  | _ :: _, _ :: _ => (and_congr .rfl pairwise_eq).trans List.cons_eq_cons.symm

theorem pairwise_asGood : ∀ {x y} {t : List K}, (Cond.pairwise (.asGood p) x y).Holds env →
    (∀ a ∈ t, 0 ≤ a) → AsGood p (dot t (vals env x)) (dot t (vals env y))
  | [], [], _, _, _ => .refl
  | _ :: _, _ :: _, [], _, _ => .refl
  | _ :: _, _ :: _, _ :: _, h, pos =>
    have pos := List.forall_mem_cons.mp pos
    ((holds_asGood.mp h.1).scale pos.1).add (pairwise_asGood h.2 pos.2)

def Polytope.member (P : Polytope Formula) (x : List Formula) : Cond :=
  .and (.ofBool (x.length == P.size))
    (.and (.all x (.le 0)) (.pairwise .eq (P.equations.map (.dot · x)) P.totals))

theorem Polytope.holds_member {P : Polytope Formula} {x} :
    (P.member x).Holds env ↔ (P.map (·.val env)).Contains (vals env x) := by
  simp [member, Contains, map, pairwise_eq, Function.comp_def]

def Player.pick {α} (first second : α) : Player → α
  | .one => first
  | .two => second

def constrainedChecker (A : List (List Formula)) (first second : Polytope Formula) :
    Checker (List Formula) (List Formula) where
  isStrategy p := (p.pick first second).member
  payoff x y := .dot x (prices A .two y)
  secures p s v q := .and ((p.pick first second).member s) <|
    .and (.pairwise (.asGood p) (prices A p s) (combination q (p.pick second first).equations))
      (.asGood p (.dot q (p.pick second first).totals) v)

theorem constrained_exact (env : Nat → K) (A first second) :
    (constrainedChecker A first second).Exact env
      (constrainedGame (A.map (vals env)) (first.map (·.val env)) (second.map (·.val env)))
      (vals env) where
  isStrategy p s := by cases p <;> exact Polytope.holds_member
  payoff x y := val_dot.trans (outcome_eq rfl .two y _).symm
  sound p s v q h := by
    refine ⟨by cases p <;> exact Polytope.holds_member.mp h.1, fun t ht => ?_⟩
    have ht : ((p.pick second first).map (·.val env)).Contains t := by cases p <;> exact ht
    rw [outcome_eq (g := constrainedGame ..) rfl]
    refine (pairwise_asGood h.2.1 ht.2.1).trans ?_
    have bound := holds_asGood.mp h.2.2
    rw [val_dot] at bound
    rw [dot_comm, dot_combination]
    exact (congrArg (fun f => AsGood p (dot _ f) _) ht.2.2).mpr bound
