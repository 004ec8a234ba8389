/-! ### Polynomials, and their quotients -/

/-- `horner p q` is p + x·q, where x is the first variable, and p has only the later ones. -/
inductive Poly | const (a : Q) | horner (p q : Poly)

namespace Poly

def val : Poly → (Nat → K) → K
  | const a, _ => a.val
  | horner p q, env => p.val (fun i => env (i + 1)) + env 0 * q.val env

def zero : Poly := const (.nat 0)
def one : Poly := const (.nat 1)
def var : Nat → Poly
  | 0 => horner zero one
  | i + 1 => horner (var i) zero

def isZero (p : Poly) : Bool := p.rec Q.isZero fun _ _ p q => p && q
/-- The first coefficient that is not zero. -/
def lead (p : Poly) : Q := p.rec id fun p _ a b => p.isZero.rec a b
def scale (a : Q) (p : Poly) : Poly := p.rec (const <| a.mul ·) fun _ _ => horner
def neg (p : Poly) : Poly := p.rec (const ·.neg) fun _ _ => horner
def addConst (a : Q) (p : Poly) : Poly := p.rec (const <| a.add ·) fun _ q p _ => horner p q
def add (p : Poly) : Poly → Poly :=
  p.rec addConst fun p q addP addQ r =>
    r.casesOn (fun a => horner (p.addConst a) q) fun r s => horner (addP r) (addQ s)
/-- Multiply each coefficient of the first variable, which is a polynomial in the later ones. -/
def inner (f : Poly → Poly) (p : Poly) : Poly :=
  p.rec (fun a => a.isZero.rec (horner (f (const a)) zero) zero) fun p _ _ q => horner (f p) q
def mul (p : Poly) : Poly → Poly :=
  p.rec (fun a r => a.isZero.rec (r.scale a) zero)
    fun _ q mulP mulQ r => q.isZero.rec ((r.inner mulP).add (horner zero (mulQ r))) (r.inner mulP)

variable {env : Nat → K}

@[simp] theorem val_zero : zero.val env = 0 := Q.val_nat 0
@[simp] theorem val_one : one.val env = 1 := Q.val_nat 1

@[simp] theorem val_var (i : Nat) : (var i).val env = env i := by
  induction i generalizing env <;> simp only [var, val, val_zero, val_one, *] <;> grind

theorem of_isZero {p : Poly} (h : p.isZero) : p.val env = 0 := by
  induction p generalizing env with
  | const a => exact Q.of_isZero h
  | horner p q hp hq =>
    have h : p.isZero ∧ q.isZero := Bool.and_eq_true_iff.mp h
    simp only [val, hp h.1, hq h.2]; grind

@[simp] theorem val_scale (a : Q) (p : Poly) : (p.scale a).val env = a.val * p.val env := by
  induction p generalizing env <;> simp only [scale, val, Q.val_mul] at * <;> grind

@[simp] theorem val_neg (p : Poly) : p.neg.val env = -p.val env := by
  induction p generalizing env <;> simp only [neg, val, Q.val_neg] at * <;> grind

theorem val_addConst (a : Q) (p : Poly) : (p.addConst a).val env = a.val + p.val env := by
  induction p generalizing env <;> simp only [addConst, val, Q.val_add] at * <;> grind

@[simp] theorem val_add (p r : Poly) : (p.add r).val env = p.val env + r.val env := by
  induction p generalizing env r with
  | const a => exact val_addConst a r
  | horner p q hp hq => cases r <;> simp only [add, val, val_addConst] at * <;> grind

theorem val_inner {f : Poly → Poly} {c : K} (p : Poly)
    (h : ∀ r, (f r).val (fun i => env (i + 1)) = c * r.val fun i => env (i + 1)) :
    (p.inner f).val env = c * p.val env := by
  induction p with
  | const a =>
    simp only [inner]
    cases z : a.isZero
    · simp only [val, h, val_zero]; grind
    · simp only [val, Q.of_isZero z, val_zero]; grind
  | horner p q _ hq => simp only [inner, val, h] at *; grind

@[simp] theorem val_mul (p r : Poly) : (p.mul r).val env = p.val env * r.val env := by
  induction p generalizing env r with
  | const a =>
    simp only [mul]
    cases z : a.isZero
    · exact val_scale a r
    · simp only [val, Q.of_isZero z, val_zero]; grind
  | horner p q hp hq =>
    show val (q.isZero.rec ((r.inner p.mul).add (horner zero (q.mul r))) (r.inner p.mul)) env = _
    cases z : q.isZero
    · simp only [val, val_add, val_inner r hp, hq, val_zero]; grind
    · simp only [val, val_inner r hp, of_isZero z]; grind

end Poly

/-- A polynomial over a product of polynomials, each of which is known to be positive. -/
structure Frac where
  num : Poly
  dens : List Poly

namespace Frac

def prod : List Poly → Poly
  | [] => .one
  | d :: ds => d.mul (prod ds)

def Positive (env : Nat → K) (ds : List Poly) : Prop := ∀ d ∈ ds, 0 < d.val env

def Is (env : Nat → K) (f : Frac) (x : K) : Prop :=
  Positive env f.dens ∧ f.num.val env = x * (prod f.dens).val env

def remove (d : Poly) : List Poly → Option (List Poly)
  | [] => none
  | e :: es => bif (d.add e.neg).isZero then some es else (remove d es).map (e :: ·)

/-- What each of two products lacks of a common multiple. -/
def lacking : List Poly → List Poly → List Poly × List Poly
  | [], es => (es, [])
  | d :: ds, es => match remove d es with
    | some rest => lacking ds rest
    | none => ((lacking ds es).1, d :: (lacking ds es).2)

def times (p : Poly) (ds : List Poly) : Poly := ds.rec p fun d _ => d.mul
def neg (f : Frac) : Frac := f.rec fun p => mk p.neg
def mul (f g : Frac) : Frac := f.rec fun p ds => g.rec fun q es => ⟨p.mul q, ds ++ es⟩
def add (f g : Frac) : Frac := f.rec fun p ds => g.rec fun q es =>
  (lacking ds es).rec fun u w => ⟨(times p u).add (times q w), u ++ ds⟩

/-- The inverse of a positive fraction. Its denominator is scaled, so that it recurs unchanged. -/
def inv (f : Frac) : Frac :=
  let c := bif f.num.lead.isPos then f.num.lead.inv else f.num.lead.neg.inv
  bif c.isPos then ⟨(prod f.dens).scale c, [f.num.scale c]⟩ else ⟨prod f.dens, [f.num]⟩

/-- A number that multiples of a fraction share: from the ratio of its values at two points. -/
def key (f : Frac) : Nat :=
  let value (p : Poly) (seed : Nat) : Q := p.rec (motive := fun _ => Nat → Q) (fun a _ => a)
    (fun _ _ p q x => (p (((x.mul x).add 7).mod 1000000007)).add ((Q.nat x).mul (q x))) seed
  let top := (value f.num 73856093).mul (value (prod f.dens) 19349663)
  let bottom := (value f.num 19349663).mul (value (prod f.dens) 73856093)
  let size (a : Q) := (a.plus.sub a.minus).add (a.minus.sub a.plus)
  (((size top).mul bottom.den).shiftLeft 64).div ((size bottom).mul top.den)

/-- Whether one is a positive multiple of the other. -/
def alike (f g : Frac) : Bool := (lacking f.dens g.dens).rec fun u w =>
  let p := times f.num u; let q := times g.num w; let c := p.lead.mul q.lead.inv
  c.isPos && (p.add (q.scale c).neg).isZero

variable {env : Nat → K} {f g : Frac} {x y : K} {ds es : List Poly}

theorem prod_pos (h : Positive env ds) : 0 < (prod ds).val env := by
  induction ds with
  | nil => simp only [prod, Poly.val_one]; grind
  | cons d ds ih =>
    have h := List.forall_mem_cons.mp h
    simpa [prod] using mul_pos h.1 (ih h.2)

@[simp] theorem prod_append : (prod (ds ++ es)).val env = (prod ds).val env * (prod es).val env := by
  induction ds <;> simp [prod, *] <;> grind

@[simp] theorem val_times (p : Poly) : (times p ds).val env = p.val env * (prod ds).val env := by
  induction ds <;> simp [prod, times] at * <;> grind

theorem of_remove {d : Poly} {rest} (h : remove d es = some rest) :
    rest ⊆ es ∧ (prod es).val env = d.val env * (prod rest).val env := by
  induction es generalizing rest with
  | nil => cases h
  | cons e es ih =>
    cases z : (d.add e.neg).isZero <;> simp [remove, z] at h
    · obtain ⟨r, hr, rfl⟩ := h
      have := ih hr
      simp [prod]; grind
    · have := Poly.of_isZero (env := env) z
      simp [prod] at *; grind

theorem of_lacking (ds es : List Poly) : (lacking ds es).1 ⊆ es ∧ (lacking ds es).2 ⊆ ds ∧
    (prod (lacking ds es).1).val env * (prod ds).val env
      = (prod (lacking ds es).2).val env * (prod es).val env := by
  induction ds generalizing es with
  | nil => simp [lacking, prod]; grind
  | cons d ds ih =>
    unfold lacking; split
    next rest h =>
      obtain ⟨sub, product⟩ := of_remove (env := env) h
      obtain ⟨left, right, same⟩ := ih rest
      refine ⟨left.trans sub, List.subset_cons_of_subset _ right, ?_⟩
      rw [product, prod, Poly.val_mul, Lean.Grind.CommSemiring.mul_left_comm, same,
        Lean.Grind.CommSemiring.mul_left_comm]
    next =>
      obtain ⟨left, right, same⟩ := ih es
      refine ⟨left, List.cons_subset_cons _ right, ?_⟩
      rw [prod, prod, Poly.val_mul, Poly.val_mul, Lean.Grind.CommSemiring.mul_left_comm, same,
        Lean.Grind.Semiring.mul_assoc]

theorem Is.poly {p : Poly} (h : p.val env = x) : Is env ⟨p, []⟩ x :=
  ⟨by simp [Positive], by simp [prod]; grind⟩

theorem Is.neg (h : f.Is env x) : f.neg.Is env (-x) := by
  cases f; exact ⟨h.1, by have := h.2; simp [Frac.neg] at *; grind⟩

theorem Is.mul (h : f.Is env x) (k : g.Is env y) : (f.mul g).Is env (x * y) := by
  cases f; cases g
  refine ⟨List.forall_mem_append.mpr ⟨h.1, k.1⟩, ?_⟩
  have := h.2; have := k.2; simp [Frac.mul] at *; grind

theorem Is.add (h : f.Is env x) (k : g.Is env y) : (f.add g).Is env (x + y) := by
  obtain ⟨p, ds⟩ := f; obtain ⟨q, es⟩ := g
  obtain ⟨sub, -, same⟩ := of_lacking (env := env) ds es
  show Is env ⟨(times p (lacking ds es).1).add (times q (lacking ds es).2), (lacking ds es).1 ++ ds⟩ _
  refine ⟨List.forall_mem_append.mpr ⟨fun d hd => k.1 d (sub hd), h.1⟩, ?_⟩
  have := h.2; have := k.2; simp at *; grind

theorem Is.inv (h : f.Is env x) (pos : 0 < x) : f.inv.Is env x⁻¹ := by
  have top : 0 < f.num.val env := h.2 ▸ mul_pos pos (prod_pos h.1)
  have := Lean.Grind.Field.mul_inv_cancel (a := x) (by grind)
  have := h.2
  simp only [Frac.inv]
  generalize (bif f.num.lead.isPos then _ else _ : Q) = c
  cases hc : c.isPos <;> simp [Is, Positive, prod]
  · exact ⟨top, by grind⟩
  · exact ⟨mul_pos (Q.of_isPos hc) top, by grind⟩

theorem Is.zero (h : f.Is env x) (z : f.num.isZero) : x = 0 := by
  have := Lean.Grind.Field.of_mul_eq_zero (h.2.symm.trans (Poly.of_isZero z))
  have := prod_pos h.1
  grind

theorem Is.alike (h : f.Is env x) (k : g.Is env y) (like : f.alike g) : ∃ c, 0 < c ∧ x = c * y := by
  obtain ⟨sub, -, same⟩ := of_lacking (env := env) f.dens g.dens
  have pos := mul_pos (prod_pos fun d hd => k.1 d (sub hd)) (prod_pos h.1)
  unfold Frac.alike at like
  generalize lacking f.dens g.dens = l at *
  obtain ⟨u, w⟩ := l
  obtain ⟨hc, z⟩ := Bool.and_eq_true_iff.mp like
  generalize Q.mul _ _ = c at hc z
  have z := Poly.of_isZero (env := env) z
  simp [h.2, k.2] at z same pos
  have := Lean.Grind.Field.of_mul_eq_zero (a := x - c.val * y)
    (b := (prod u).val env * (prod f.dens).val env) (by grind)
  exact ⟨c.val, Q.of_isPos hc, by grind⟩

end Frac
