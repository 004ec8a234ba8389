/-! ### Fractions that Lean's kernel can work with -/

theorem mul_nonneg {a b : K} : 0 ≤ a → 0 ≤ b → 0 ≤ a * b := Lean.Grind.OrderedRing.mul_nonneg
theorem mul_pos {a b : K} : 0 < a → 0 < b → 0 < a * b := Lean.Grind.OrderedRing.mul_pos
theorem inv_pos {a : K} : 0 < a → 0 < a⁻¹ := Lean.Grind.Field.IsOrdered.inv_pos_iff.mpr
theorem cast_pos {n : Nat} : 0 < n → (0 : K) < n := Lean.Grind.OrderedRing.pos_natCast_of_pos n
theorem cast_add (m n : Nat) : ((m + n : Nat) : K) = m + n := Lean.Grind.Semiring.natCast_add m n
theorem cast_mul (m n : Nat) : ((m * n : Nat) : K) = m * n := Lean.Grind.Semiring.natCast_mul m n
theorem cast_zero : ((0 : Nat) : K) = 0 := Lean.Grind.Semiring.natCast_zero
theorem cast_one : ((1 : Nat) : K) = 1 := Lean.Grind.Semiring.natCast_one

/-- The fraction (plus - minus)/den. The kernel has fast arithmetic for natural numbers only. -/
structure Q where
  (plus minus den : Nat)
  positive : 0 < den

namespace Q

def val (a : Q) : K := (a.plus - a.minus) * (a.den : K)⁻¹

def nat (n : Nat) : Q := ⟨n, 0, 1, Nat.one_pos⟩
def rat (q : Rat) : Q := q.num.rec (⟨·, 0, q.den, q.den_pos⟩) (⟨0, ·.succ, q.den, q.den_pos⟩)
def neg (a : Q) : Q := a.rec fun p m d h => ⟨m, p, d, h⟩
def isZero (a : Q) : Bool := a.rec fun p m _ _ => p.beq m
def isPos (a : Q) : Bool := a.rec fun p m _ _ => m.succ.ble p

def add (a b : Q) : Q := a.rec fun p m d h => b.rec fun p' m' d' h' =>
  (d.beq d').rec
    (let u := d'.div (d.gcd d'); let u' := d.div (d.gcd d')
     ⟨(p.mul u).add (p'.mul u'), (m.mul u).add (m'.mul u'), d.mul u,
       Nat.mul_pos h (Nat.div_gcd_pos_of_pos_right d h')⟩)
    ⟨p.add p', m.add m', d, h⟩

def mul (a b : Q) : Q := a.rec fun p m d h => b.rec fun p' m' d' h' =>
  ⟨(p.mul p').add (m.mul m'), (p.mul m').add (m.mul p'), d.mul d', Nat.mul_pos h h'⟩

def inv (a : Q) : Q :=
  if h : 0 < a.plus - a.minus then ⟨a.den, 0, _, h⟩
  else if h : 0 < a.minus - a.plus then ⟨0, a.den, _, h⟩ else nat 0

@[simp] theorem val_nat (n : Nat) : (nat n).val = (OfNat.ofNat n : K) := by
  simp only [nat, val, cast_zero, cast_one, Lean.Grind.Semiring.ofNat_eq_natCast n]; grind

@[simp] theorem val_rat (q : Rat) : (rat q).val = (ofRat q : K) := by
  unfold rat ofRat
  cases q.num <;> simp only [val, cast_zero, Lean.Grind.Field.div_eq_mul_inv, Int.negSucc_eq,
    Int.ofNat_eq_natCast, Nat.succ_eq_add_one, cast_add, cast_one, Lean.Grind.Ring.intCast_natCast,
    Lean.Grind.Ring.intCast_neg, Lean.Grind.Ring.intCast_add, Lean.Grind.Ring.intCast_one]
  all_goals congr 1; grind

@[simp] theorem val_neg (a : Q) : a.neg.val = -(a.val : K) := by
  cases a; simp only [neg, val]; grind

@[simp] theorem val_mul (a b : Q) : (a.mul b).val = (a.val * b.val : K) := by
  cases a; cases b
  simp only [mul, val, Nat.add_eq, Nat.mul_eq, cast_add, cast_mul, Lean.Grind.Field.inv_mul]
  grind

@[simp] theorem val_add (a b : Q) : (a.add b).val = (a.val + b.val : K) := by
  obtain ⟨p, m, d, h⟩ := a; obtain ⟨p', m', d', h'⟩ := b
  simp only [add]
  cases same : d.beq d'
  · have common : d * d'.div (d.gcd d') = d' * d.div (d.gcd d') :=
      (Nat.mul_div_assoc _ (Nat.gcd_dvd_right ..)).symm.trans
        (Nat.mul_comm .. ▸ Nat.mul_div_assoc _ (Nat.gcd_dvd_left ..))
    have expand (x : K) {d u : Nat} (h : 0 < u) : x * (d : K)⁻¹ = x * u * ((d * u : Nat) : K)⁻¹ := by
      have := cast_pos (K := K) h
      have := Lean.Grind.Field.mul_inv_cancel (a := (u : K)) (by grind)
      rw [cast_mul, Lean.Grind.Field.inv_mul]; grind
    simp only [val, Nat.add_eq, Nat.mul_eq]
    rw [expand (p - m) (d := d) (u := d'.div _) (Nat.div_gcd_pos_of_pos_right d h'),
      expand (p' - m') (d := d') (u := d.div _) (Nat.div_gcd_pos_of_pos_left d' h), ← common]
    generalize ((d * _ : Nat) : K)⁻¹ = r
    simp only [cast_add, cast_mul]; grind
  · cases Nat.eq_of_beq_eq_true same
    simp only [val, Nat.add_eq, cast_add]; grind

theorem cast_sub {m n : Nat} (h : 0 < m - n) : ((m - n : Nat) : K) = m - n := by
  rw [← Lean.Grind.AddCommGroup.add_sub_cancel (a := ((m - n : Nat) : K)) (b := n), ← cast_add,
    Nat.sub_add_cancel (by omega)]

@[simp] theorem val_inv (a : Q) : a.inv.val = (a.val : K)⁻¹ := by
  obtain ⟨p, m, d, h⟩ := a
  rw [val, val, Lean.Grind.Field.inv_mul, Lean.Grind.Field.inv_inv, inv]
  by_cases more : 0 < p - m
  · rw [dif_pos more, cast_sub more, cast_zero]
    dsimp only; generalize ((p : K) - m)⁻¹ = r; grind
  by_cases less : 0 < m - p
  · rw [dif_neg more, dif_pos less, cast_sub less, cast_zero, ← Lean.Grind.AddCommGroup.neg_sub (m : K),
      Lean.Grind.Field.inv_neg]
    dsimp only; generalize ((m : K) - p)⁻¹ = r; grind
  · obtain rfl : p = m := by omega
    rw [dif_neg more, dif_neg more]
    simp only [nat, Lean.Grind.AddCommGroup.sub_self, Lean.Grind.Field.inv_zero, Lean.Grind.Semiring.zero_mul]

theorem of_isZero {a : Q} (h : a.isZero) : a.val = (0 : K) := by
  cases a; cases Nat.eq_of_beq_eq_true h; simp only [val]; grind

theorem of_isPos {a : Q} (h : a.isPos) : (0 : K) < a.val := by
  obtain ⟨p, m, d, hd⟩ := a
  have := Lean.Grind.OrderedRing.natCast_lt_natCast_of_lt (R := K) m p (Nat.le_of_ble_eq_true h)
  exact mul_pos (by grind) (inv_pos (cast_pos hd))

def le (a b : Q) : Bool := !(a.add b.neg).isPos

theorem le_iff {a b : Q} : a.le b ↔ (a.val : K) ≤ b.val := by
  have diff : (a.add b.neg).val = (a.val + -b.val : K) := by rw [val_add, val_neg]
  unfold le; generalize a.add b.neg = c at diff
  cases h : c.isPos
  · obtain ⟨p, m, d, hd⟩ := c
    have := Lean.Grind.OrderedRing.natCast_le_natCast_of_le (R := K) p m
      (Nat.le_of_lt_succ (Nat.lt_of_not_le (Nat.not_le_of_not_ble_eq_true (ne_true_of_eq_false h))))
    have : val ⟨p, m, d, hd⟩ ≤ (0 : K) := Lean.Grind.OrderedRing.mul_nonpos_of_nonpos_of_nonneg
      (by grind) (Std.le_of_lt (inv_pos (cast_pos hd)))
    grind
  · have := of_isPos (K := K) h; grind

def pow (a : Q) (n : Nat) : Q := n.rec (nat 1) fun _ r => r.mul a

@[simp] theorem val_pow (a : Q) : ∀ n, (a.pow n).val = (a.val ^ n : K)
  | 0 => (val_nat 1).trans (Lean.Grind.Semiring.pow_zero _).symm
  | n + 1 => by rw [Lean.Grind.Semiring.pow_succ, ← val_pow a n]; exact val_mul ..

@[simp] theorem val_int (n : Int) : (rat n).val = (n : K) := by
  rw [val_rat, ofRat, Rat.num_intCast, Rat.den_intCast, cast_one]; grind

end Q
