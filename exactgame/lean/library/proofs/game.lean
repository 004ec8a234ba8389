/-! ### What follows for any game from weak duality -/

/-- A game in formulas, whose strategies have the type `T`. -/
structure Checker (T H : Type) where
  isStrategy : Player → T → Cond
  payoff : T → T → Formula
  /-- Enough for a strategy to secure an amount. -/
  secures : Player → T → Formula → H → Cond

variable {T H : Type} {g : Game K S} {c : Checker T H} {read : T → S} {p : Player} {v w : K}

def Checker.Sound (c : Checker T H) (env : Nat → K) (g : Game K S) (read : T → S) : Prop :=
  ∀ p s v hint, (c.secures p s v hint).Holds env → Secures g p (read s) (v.val env)

structure Checker.Exact (c : Checker T H) (env : Nat → K) (g : Game K S) (read : T → S) : Prop where
  sound : c.Sound env g read
  isStrategy : ∀ p s, (c.isStrategy p s).Holds env ↔ g.IsStrategy p (read s)
  payoff : ∀ x y, (c.payoff x y).val env = g.payoff (read x) (read y)

theorem AsGood.trans {a b c : K} : AsGood p a b → AsGood p b c → AsGood p a c := by
  cases p
  · exact fun h k => Std.le_trans k h
  · exact Std.le_trans

theorem AsGood.refl : AsGood p v v := by cases p <;> exact Std.le_refl v

theorem AsGood.add {a b c d : K} : AsGood p a b → AsGood p c d → AsGood p (a + c) (b + d) := by
  cases p <;> exact Lean.Grind.OrderedAdd.add_le_add

theorem AsGood.scale {a b c : K} (h : AsGood p a b) (pos : 0 ≤ c) : AsGood p (c * a) (c * b) := by
  cases p <;> exact Lean.Grind.OrderedRing.mul_le_mul_of_nonneg_left h pos

theorem Secures.weaken {s} (h : Secures g p s v) (k : AsGood p v w) : Secures g p s w :=
  ⟨h.1, fun t ht => (h.2 t ht).trans k⟩

theorem Secures.can {s} (h : Secures g p s v) : CanSecure g p v := by
  cases p <;> exact fun ε _ => ⟨s, h.weaken (by grind [AsGood])⟩

/-- What one player can secure, the other cannot beat. -/
theorem weak_duality (h : CanSecure g .one v) (k : CanSecure g .two w) : v ≤ w := by
  refine Classical.byContradiction fun _ => ?_
  obtain ⟨x, hx⟩ := h ((v - w) / 3) (by grind)
  obtain ⟨y, hy⟩ := k ((v - w) / 3) (by grind)
  have := hx.2 y hy.1; have := hy.2 x hx.1
  simp only [AsGood, Game.outcome] at *; grind

theorem CanSecure.le (h : CanSecure g p v) (k : CanSecure g p.other w) : AsGood p w v := by
  cases p
  · exact weak_duality h k
  · exact weak_duality k h

theorem HasValue.can (h : HasValue g v) : ∀ p, CanSecure g p v
  | .one => h.1
  | .two => h.2

theorem isSolution {x y} (h : Secures g .one x v) (k : Secures g .two y v) : IsSolution g v x y :=
  ⟨⟨h.can, k.can⟩, h, k⟩

theorem Secures.optimal {s t} (h : Secures g p s v) (k : Secures g p.other t v) : IsOptimal g p s := by
  cases p
  · exact ⟨v, ⟨h.can, k.can⟩, h⟩
  · exact ⟨v, ⟨k.can, h.can⟩, h⟩

theorem IsOptimal.secures {s} (h : IsOptimal g p s) (k : CanSecure g p v) : Secures g p s v :=
  h.elim fun _ h => h.2.weaken (k.le (h.1.can _))

namespace Checker.Sound
variable (ok : c.Sound env g read)
include ok

theorem secures (p s v) : Rule env (c.secures p s v) (Secures g p (read s) (v.val env)) :=
  ⟨ok p s v⟩

theorem bound (p v) :
    Rule env (fun h : T × H => c.secures p h.1 v h.2) (CanSecure g p (v.val env)) :=
  ⟨fun _ h => (ok _ _ _ _ h).can⟩

theorem optimal (p s) : Rule env
    (fun h : Formula × H × T × H =>
      .and (c.secures p s h.1 h.2.1) (c.secures p.other h.2.2.1 h.1 h.2.2.2))
    (IsOptimal g p (read s)) :=
  ⟨fun _ h => (ok _ _ _ _ h.1).optimal (ok _ _ _ _ h.2)⟩

/-- The opponent secures an amount that is worse for the player. -/
theorem noBound (p v) : Rule env
    (fun h : Formula × T × H => .and (c.secures p.other h.2.1 h.1 h.2.2) (.not (.asGood p h.1 v)))
    (¬CanSecure g p (v.val env)) :=
  ⟨fun _ h can => h.2 (holds_asGood.mpr (can.le (ok _ _ _ _ h.1).can))⟩

end Checker.Sound

/-- It is no strategy, or the reply holds it short of the amount. -/
def Checker.fails (c : Checker T H) (p : Player) (s : T) (v : Formula) : Option T → Cond
  | none => .not (c.isStrategy p s)
  | some t => .and (c.isStrategy p.other t)
      (.not (.asGood p (match p with | .one => c.payoff s t | .two => c.payoff t s) v))

namespace Checker.Exact
variable (ok : c.Exact env g read)
include ok

theorem notSecures (p s v) : Rule env (c.fails p s v) (¬Secures g p (read s) (v.val env)) := by
  refine ⟨fun t h secures => ?_⟩
  cases t with
  | none => exact h ((ok.isStrategy _ _).mpr secures.1)
  | some t =>
    have := secures.2 _ ((ok.isStrategy _ _).mp h.1)
    exact h.2 (by cases p <;> simpa [ok.payoff, Game.outcome] using this)

theorem notStrategy (p s) :
    Rule env (fun _ : Unit => .not (c.isStrategy p s)) (¬IsOptimal g p (read s)) :=
  ⟨fun _ h ⟨_, _, secures⟩ => h ((ok.isStrategy _ _).mpr secures.1)⟩

/-- Another strategy secures an amount that this one does not. -/
theorem notOptimal (p s) : Rule env
    (fun h : Formula × T × H × Option T =>
      .and (c.secures p h.2.1 h.1 h.2.2.1) (c.fails p s h.1 h.2.2.2))
    (¬IsOptimal g p (read s)) :=
  ⟨fun _ h opt => (ok.notSecures p s _).sound _ h.2 (opt.secures (ok.sound _ _ _ _ h.1).can)⟩

end Checker.Exact

/-- An average of payoffs is as good as the worst of them. -/
theorem asGood_dot {y a : List K} (h : ∀ b ∈ y, 0 ≤ b) (k : ∀ b ∈ a, AsGood p b v)
    (long : y.length ≤ a.length) : AsGood p (dot y a) (y.sum * v) := by
  induction y generalizing a with
  | nil => exact (congrArg (AsGood p 0) (Lean.Grind.Semiring.zero_mul v)).mpr .refl
  | cons b y ih =>
    obtain _ | ⟨e, a⟩ := a
    · simp at long
    simp only [List.forall_mem_cons] at h k
    rw [List.sum_cons, Lean.Grind.Semiring.right_distrib]
    exact (k.1.scale h.1).add (ih h.2 k.2 (Nat.le_of_succ_le_succ long))

theorem dot_comm : ∀ x y : List K, dot x y = dot y x
  | [], [] | [], _ :: _ | _ :: _, [] => rfl
  | a :: x, b :: y => by rw [dot, dot, dot_comm x y, Lean.Grind.CommSemiring.mul_comm]
