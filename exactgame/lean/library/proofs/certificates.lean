/-! ### Certificates that a condition follows from another

A certificate splits into cases by the signs of formulas. A case ends when its signs are absurd by
the Positivstellensatz, or when they decide the condition.
-/

/-- A fraction that is not negative, or even positive. -/
structure Sign where
  frac : Frac
  strict : Bool

variable {known : List Sign}

def Signed (strict : Bool) (x : K) : Prop := 0 ≤ x ∧ (strict → 0 < x)
def Sign.Holds (env : Nat → K) (s : Sign) : Prop := ∃ x, s.frac.Is env x ∧ Signed s.strict x

def Sign.one : Sign := ⟨⟨.one, []⟩, true⟩

theorem Sign.one_holds : Sign.one.Holds env := ⟨1, .poly Poly.val_one, by grind [Signed]⟩

/-- Whether the fraction is a positive multiple of one whose sign is known. -/
def hasSign (known : List Sign) (strict : Bool) (f : Frac) : Bool :=
  (!strict && f.num.isZero) || match f with
    | ⟨.const a, []⟩ => a.isPos
    | f => (.one :: known).any fun s => (s.strict || !strict) && f.key.beq s.frac.key && f.alike s.frac

theorem of_hasSign (ok : ∀ s ∈ known, s.Holds env) {f : Frac} {x : K} {strict} (is : f.Is env x)
    (h : hasSign known strict f) : Signed strict x := by
  rcases Bool.or_eq_true_iff.mp h with h | h
  · simp at h; have := is.zero h.2; grind [Signed]
  split at h
  · have := Q.of_isPos (K := K) h; have := is.2
    simp [Frac.prod, Poly.val.eq_1] at this; grind [Signed]
  · obtain ⟨s, mem, h⟩ := List.any_eq_true.mp h
    obtain ⟨y, k, sign⟩ := List.forall_mem_cons.mpr ⟨Sign.one_holds, ok⟩ s mem
    simp only [Bool.and_eq_true] at h
    obtain ⟨c, pos, rfl⟩ := is.alike k h.2
    exact ⟨mul_nonneg (by grind) sign.1, fun _ => mul_pos pos (sign.2 (by have := h.1.1; clear ok is k; grind))⟩

def inverse (known : List Sign) : Frac → Option Frac
  | ⟨.const a, []⟩ => bif a.isZero then none else some ⟨.const a.inv, []⟩
  | f => bif hasSign known true f then some f.inv
    else bif hasSign known true f.neg then some f.neg.inv.neg else none

theorem of_inverse (ok : ∀ s ∈ known, s.Holds env) {f g : Frac} {x : K} (is : f.Is env x)
    (h : inverse known f = some g) : g.Is env x⁻¹ := by
  unfold inverse at h; split at h
  next a =>
    have := is.2
    cases z : a.isZero <;> simp [z, Frac.prod, Poly.val.eq_1] at h this
    exact h ▸ .poly (by simp [Poly.val, this, Lean.Grind.Semiring.mul_one])
  cases pos : hasSign known true f
  · cases neg : hasSign known true f.neg <;> simp [pos, neg] at h
    have := (is.neg.inv ((of_hasSign ok is.neg neg).2 rfl)).neg
    rwa [Lean.Grind.Field.inv_neg, Lean.Grind.AddCommGroup.neg_neg, h] at this
  · simp [pos] at h; exact h ▸ is.inv ((of_hasSign ok is pos).2 rfl)

def Frac.pow (f : Frac) : Nat → Frac
  | 0 => ⟨.one, []⟩
  | n + 1 => (f.pow n).mul f

theorem Frac.Is.pow {f : Frac} {x : K} (is : f.Is env x) : ∀ n, (f.pow n).Is env (x ^ n)
  | 0 => .poly (by simp [Lean.Grind.Semiring.pow_zero])
  | n + 1 => Lean.Grind.Semiring.pow_succ x n ▸ (is.pow n).mul is

def both (op : Frac → Frac → Frac) (f g : Option Frac) : Option Frac :=
  f.rec none fun f => g.rec none fun g => some (op f g)

theorem of_both {op f g r} (h : both op f g = some r) :
    ∃ a b, f = some a ∧ g = some b ∧ r = op a b := by
  cases f <;> cases g <;> simp_all [both]

/-- Whether f < g, or f ≤ g, follows from the known signs. -/
def below (known : List Sign) (strict : Bool) (f g : Option Frac) : Bool :=
  (both (fun f g => g.add f.neg) f g).any (hasSign known strict)

mutual
/-- The formula as a fraction, if the known signs settle its branches and divisors. -/
def Formula.frac (known : List Sign) : Formula → Option Frac
  | .num n => some ⟨.const (.nat n), []⟩
  | .rat q => some ⟨.const (.rat q), []⟩
  | .int n => some ⟨.const (.rat n), []⟩
  | .var i => some ⟨.var i, []⟩
  | .neg a => (a.frac known).map .neg
  | .add a b => both .add (a.frac known) (b.frac known)
  | .sub a b => both .add (a.frac known) ((b.frac known).map .neg)
  | .mul a b => both .mul (a.frac known) (b.frac known)
  | .div a b => both .mul (a.frac known) ((b.frac known).bind (inverse known))
  | .pow a n => (a.frac known).map (·.pow n)
  | .ite c a b =>
    bif c.is known true then a.frac known else bif c.is known false then b.frac known else none
/-- Whether the known signs show that the condition has this truth value. -/
def Cond.is (known : List Sign) : Cond → Bool → Bool
  | .yes, truth => truth
  | .no, truth => !truth
  | .le a b, truth => bif truth then below known false (a.frac known) (b.frac known)
      else below known true (b.frac known) (a.frac known)
  | .lt a b, truth => bif truth then below known true (a.frac known) (b.frac known)
      else below known false (b.frac known) (a.frac known)
  | .eq a b, truth => (cond truth and or) (below known (!truth) (a.frac known) (b.frac known))
      (below known (!truth) (b.frac known) (a.frac known))
  | .not c, truth => c.is known (!truth)
  | .and c d, truth => (cond truth and or) (c.is known truth) (d.is known truth)
  | .or c d, truth => (cond truth or and) (c.is known truth) (d.is known truth)
end

theorem of_below (ok : ∀ s ∈ known, s.Holds env) {f g : Option Frac} {x y : K}
    (hf : ∀ r, f = some r → r.Is env x) (hg : ∀ r, g = some r → r.Is env y) (strict) :
    below known strict f g → x ≤ y ∧ (strict → x < y) := by
  cases f <;> cases g <;> intro h <;> try cases h
  have := of_hasSign ok ((hg _ rfl).add (hf _ rfl).neg) h
  clear ok hf hg h; grind [Signed]

mutual
theorem Formula.of_frac (ok : ∀ s ∈ known, s.Holds env) :
    ∀ (a : Formula) (f), a.frac known = some f → f.Is env (a.val env)
  | .num n, _, h => by cases h; exact .poly (Q.val_nat n)
  | .rat q, _, h => by cases h; exact .poly (Q.val_rat q)
  | .int n, _, h => by cases h; exact .poly (Q.val_int n)
  | .var i, _, h => by cases h; exact .poly (Poly.val_var i)
  | .neg a, _, e => by
    obtain ⟨f, h, rfl⟩ := Option.map_eq_some_iff.mp e; exact (a.of_frac ok f h).neg
  | .add a b, _, e => by
    obtain ⟨f, g, h, k, rfl⟩ := of_both e; exact (a.of_frac ok f h).add (b.of_frac ok g k)
  | .sub a b, _, e => by
    obtain ⟨f, _, h, negated, rfl⟩ := of_both e
    obtain ⟨g, k, rfl⟩ := Option.map_eq_some_iff.mp negated
    exact (congrArg _ (Lean.Grind.Ring.sub_eq_add_neg ..)).mpr
      ((a.of_frac ok f h).add (b.of_frac ok g k).neg)
  | .mul a b, _, e => by
    obtain ⟨f, g, h, k, rfl⟩ := of_both e; exact (a.of_frac ok f h).mul (b.of_frac ok g k)
  | .div a b, _, e => by
    obtain ⟨f, _, h, k, rfl⟩ := of_both e
    obtain ⟨g, k, inv⟩ := Option.bind_eq_some_iff.mp k
    exact (congrArg _ (Lean.Grind.Field.div_eq_mul_inv ..)).mpr
      ((a.of_frac ok f h).mul (of_inverse ok (b.of_frac ok g k) inv))
  | .pow a n, _, e => by
    obtain ⟨f, h, rfl⟩ := Option.map_eq_some_iff.mp e; exact (a.of_frac ok f h).pow n
  | .ite c a b, f, e => by
    replace e : (bif c.is known true then _ else bif c.is known false then _ else none) = some f := e
    cases yes : c.is known true <;> rw [yes] at e
    · cases no : c.is known false <;> rw [no] at e
      · cases e
      · exact (congrArg _ (if_neg (c.of_is ok false no))).mpr (b.of_frac ok f e)
    · exact (congrArg _ (if_pos (c.of_is ok true yes))).mpr (a.of_frac ok f e)
theorem Cond.of_is (ok : ∀ s ∈ known, s.Holds env) :
    ∀ (c : Cond) (truth), c.is known truth → bif truth then c.Holds env else ¬c.Holds env
  | .yes, true, _ => trivial
  | .no, false, _ => id
  | .le a b, true, h => (of_below ok (a.of_frac ok) (b.of_frac ok) _ h).1
  | .le a b, false, h => Std.not_le.mpr ((of_below ok (b.of_frac ok) (a.of_frac ok) _ h).2 rfl)
  | .lt a b, true, h => (of_below ok (a.of_frac ok) (b.of_frac ok) _ h).2 rfl
  | .lt a b, false, h => Std.not_lt.mpr (of_below ok (b.of_frac ok) (a.of_frac ok) _ h).1
  | .eq a b, true, h => have h := Bool.and_eq_true_iff.mp h
    Std.le_antisymm (of_below ok (a.of_frac ok) (b.of_frac ok) _ h.1).1
      (of_below ok (b.of_frac ok) (a.of_frac ok) _ h.2).1
  | .eq a b, false, h => (Bool.or_eq_true_iff.mp h).elim
    (fun h => Std.ne_of_lt ((of_below ok (a.of_frac ok) (b.of_frac ok) _ h).2 rfl))
    (fun h => (Std.ne_of_lt ((of_below ok (b.of_frac ok) (a.of_frac ok) _ h).2 rfl)).symm)
  | .not c, true, h => c.of_is ok false h
  | .not c, false, h => not_not_intro (c.of_is ok true h)
  | .and c d, true, h => (Bool.and_eq_true_iff.mp h).imp (c.of_is ok true) (d.of_is ok true)
  | .or c d, true, h => (Bool.or_eq_true_iff.mp h).imp (c.of_is ok true) (d.of_is ok true)
  | .and c d, false, h =>
    not_and_of_not_or_not ((Bool.or_eq_true_iff.mp h).imp (c.of_is ok false) (d.of_is ok false))
  | .or c d, false, h =>
    not_or.mpr ((Bool.and_eq_true_iff.mp h).imp (c.of_is ok false) (d.of_is ok false))
end

/-- A reason why a fraction is not negative. `known` counts from the latest sign. -/
inductive Reason
  | known (i : Nat) | number (a : Formula) | square (a : Formula)
  | add (r s : Reason) | mul (r s : Reason)
  /-- Any multiple of r, where r + s is zero. -/
  | zero (r s : Reason) (a : Formula)

def Reason.sign (signs : List Sign) : Reason → Option Sign
  | .known i => signs[i]?
  | .number a => (a.frac signs).bind fun f => bif hasSign signs true f then some ⟨f, true⟩ else none
  | .square a => (a.frac signs).map fun f => ⟨f.mul f, false⟩
  | .add r s => (r.sign signs).bind fun r => (s.sign signs).map fun s =>
      ⟨r.frac.add s.frac, r.strict || s.strict⟩
  | .mul r s => (r.sign signs).bind fun r => (s.sign signs).map fun s =>
      ⟨r.frac.mul s.frac, r.strict && s.strict⟩
  | .zero r s a => (r.sign signs).bind fun r => (s.sign signs).bind fun s => (a.frac signs).bind
      fun f => bif (r.frac.add s.frac).num.isZero then some ⟨r.frac.mul f, false⟩ else none

theorem Reason.sound (ok : ∀ s ∈ known, s.Holds env) (r : Reason) :
    ∀ s, r.sign known = some s → s.Holds env := by
  induction r <;> intro t h <;>
    simp only [sign, Option.bind_eq_some_iff, Option.map_eq_some_iff, Bool.cond_eq_ite,
      Option.ite_some_none_eq_some] at h
  case known i => exact ok t (List.mem_of_getElem? h)
  case number a =>
    obtain ⟨f, h, pos, rfl⟩ := h
    exact ⟨_, a.of_frac ok f h, of_hasSign ok (a.of_frac ok f h) pos⟩
  case square a =>
    obtain ⟨f, h, rfl⟩ := h
    have := Lean.Grind.OrderedRing.sq_nonneg (a := a.val env)
    exact ⟨_, (a.of_frac ok f h).mul (a.of_frac ok f h), by grind [Signed]⟩
  case add hr hs =>
    obtain ⟨r, h, s, k, rfl⟩ := h
    obtain ⟨x, h, _⟩ := hr r h; obtain ⟨y, k, _⟩ := hs s k
    exact ⟨_, h.add k, by clear ok hr hs h k; grind [Signed]⟩
  case mul hr hs =>
    obtain ⟨r, h, s, k, rfl⟩ := h
    obtain ⟨x, h, p⟩ := hr r h; obtain ⟨y, k, q⟩ := hs s k
    exact ⟨_, h.mul k, mul_nonneg p.1 q.1, fun _ => mul_pos (p.2 (by grind)) (q.2 (by grind))⟩
  case zero a hr hs =>
    obtain ⟨r, h, s, k, f, hf, z, rfl⟩ := h
    obtain ⟨x, h, p, -⟩ := hr r h; obtain ⟨y, k, q, -⟩ := hs s k
    obtain rfl : x = 0 := by have := (h.add k).zero z; clear ok hr hs h k; grind
    exact ⟨_, h.mul (a.of_frac ok f hf), (Lean.Grind.Semiring.zero_mul (a.val env)).symm ▸ p, nofun⟩

/-- A certificate. Where a case ends in the goal, a hint of the type `H` helps to check it. -/
inductive Cert (H : Type)
  /-- The cases a < 0 and a ≥ 0. -/
  | split (a : Formula) (negative other : Cert H)
  /-- Something that is positive is zero. -/
  | absurd (r : Reason)
  /-- The hypothesis is false. -/
  | outside
  | done (hint : H)

def Cert.check {H} (given : Cond) (goal : H → Cond) : Cert H → List Sign → Bool
  | .split a negative other, known => (a.frac known).any fun f =>
      negative.check given goal (⟨f.neg, true⟩ :: known) && other.check given goal (⟨f, false⟩ :: known)
  | .absurd r, known => (r.sign known).any fun s => s.strict && s.frac.num.isZero
  | .outside, known => given.is known false
  | .done hint, known => (goal hint).is known true

theorem Cert.sound {H} {given : Cond} {goal : H → Cond} (cert : Cert H) (holds : given.Holds env)
    (ok : ∀ s ∈ known, s.Holds env) (h : cert.check given goal known) :
    ∃ hint, (goal hint).Holds env := by
  induction cert generalizing known with
  | split a negative other ih ih' =>
    obtain ⟨f, hf, cases⟩ := (Option.any_eq_true ..).mp h
    obtain ⟨h, h'⟩ := Bool.and_eq_true_iff.mp cases
    have is := a.of_frac ok f hf
    by_cases sign : 0 ≤ a.val env
    · exact ih' (List.forall_mem_cons.mpr ⟨⟨_, is, sign, by simp⟩, ok⟩) h'
    · exact ih (List.forall_mem_cons.mpr ⟨⟨_, is.neg, by clear ok ih ih' h h' is cases; grind [Signed]⟩, ok⟩) h
  | absurd r =>
    obtain ⟨s, hs, h⟩ := (Option.any_eq_true ..).mp h
    obtain ⟨strict, z⟩ := Bool.and_eq_true_iff.mp h
    obtain ⟨x, is, -, pos⟩ := r.sound ok s hs
    exact (Std.ne_of_lt (pos strict) (is.zero z).symm).elim
  | outside => exact (given.of_is ok false h holds).elim
  | done hint => exact ⟨hint, (goal hint).of_is ok true h⟩

theorem Rule.use {H} {goal : H → Cond} {P} (rule : Rule env goal P) (given : Cond) (cert : Cert H)
    (h : cert.check given goal [] = true) (holds : given.Holds env) : P :=
  (cert.sound holds (by simp) h).elim rule.sound
