/-! ### Formulas, which stand for members of the field and can be computed with -/

mutual
inductive Formula
  | num (n : Nat) | rat (q : Rat) | int (n : Int) | var (i : Nat)
  | neg (a : Formula) | add (a b : Formula) | sub (a b : Formula) | mul (a b : Formula)
  | div (a b : Formula) | pow (a : Formula) (n : Nat) | ite (c : Cond) (a b : Formula)
inductive Cond
  | yes | no | le (a b : Formula) | lt (a b : Formula) | eq (a b : Formula)
  | not (c : Cond) | and (c d : Cond) | or (c d : Cond)
end

mutual
def Formula.val (env : Nat → K) : Formula → K
  | .num n => OfNat.ofNat n
  | .rat q => ofRat q
  | .int n => n
  | .var i => env i
  | .neg a => -a.val env
  | .add a b => a.val env + b.val env
  | .sub a b => a.val env - b.val env
  | .mul a b => a.val env * b.val env
  | .div a b => a.val env / b.val env
  | .pow a n => a.val env ^ n
  | .ite c a b => ifThen (c.Holds env) (a.val env) (b.val env)
def Cond.Holds (env : Nat → K) : Cond → Prop
  | .yes => True
  | .no => False
  | .le a b => a.val env ≤ b.val env
  | .lt a b => a.val env < b.val env
  | .eq a b => a.val env = b.val env
  | .not c => ¬c.Holds env
  | .and c d => c.Holds env ∧ d.Holds env
  | .or c d => c.Holds env ∨ d.Holds env
end

instance : OfNat Formula 0 := ⟨.num 0⟩
def Formula.maxOf (a b : Formula) : Formula := .ite (.le a b) b a
def Formula.minOf (a b : Formula) : Formula := .ite (.le a b) a b
def Formula.absOf (a : Formula) : Formula := .ite (.le 0 a) a (.neg a)
def Formula.signOf (a : Formula) : Formula :=
  .ite (.lt 0 a) (.num 1) (.ite (.lt a 0) (.neg (.num 1)) 0)

variable {env : Nat → K}

@[simp] theorem val_add {a b} : (Formula.add a b).val env = a.val env + b.val env := (rfl)
@[simp] theorem val_sub {a b} : (Formula.sub a b).val env = a.val env - b.val env := (rfl)
@[simp] theorem val_mul {a b} : (Formula.mul a b).val env = a.val env * b.val env := (rfl)
@[simp] theorem val_num {n} : (Formula.num n).val env = OfNat.ofNat n := (rfl)
@[simp] theorem holds_le {a b} : (Cond.le a b).Holds env ↔ a.val env ≤ b.val env := .rfl
@[simp] theorem holds_eq {a b} : (Cond.eq a b).Holds env ↔ a.val env = b.val env := .rfl
@[simp] theorem holds_and {c d} : (Cond.and c d).Holds env ↔ c.Holds env ∧ d.Holds env := .rfl

/-- The formula's value where every variable is zero. The kernel is fastest with a bare recursor. -/
def Formula.number : Formula → Q := Formula.rec (motive_2 := fun _ => Bool)
  .nat .rat (.rat ·) (fun _ => .nat 0) (fun _ => .neg) (fun _ _ => .add)
  (fun _ _ a b => a.add b.neg) (fun _ _ => .mul) (fun _ _ a b => a.mul b.inv) (fun _ n a => a.pow n)
  (fun _ _ _ => cond) true false (fun _ _ => Q.le) (fun _ _ a b => !b.le a)
  (fun _ _ a b => a.le b && b.le a) (fun _ => Bool.not) (fun _ _ => Bool.and) (fun _ _ => Bool.or)

def Cond.test : Cond → Bool := Cond.rec (motive_1 := fun _ => Q)
  .nat .rat (.rat ·) (fun _ => .nat 0) (fun _ => .neg) (fun _ _ => .add)
  (fun _ _ a b => a.add b.neg) (fun _ _ => .mul) (fun _ _ a b => a.mul b.inv) (fun _ n a => a.pow n)
  (fun _ _ _ => cond) true false (fun _ _ => Q.le) (fun _ _ a b => !b.le a)
  (fun _ _ a b => a.le b && b.le a) (fun _ => Bool.not) (fun _ _ => Bool.and) (fun _ _ => Bool.or)

theorem not_iff {b : Bool} : (!b) ↔ ¬b := by simp

mutual
theorem Formula.val_number : ∀ a : Formula, a.number.val = a.val fun _ => (0 : K)
  | .num n => Q.val_nat n
  | .rat q => Q.val_rat q
  | .int n => Q.val_int n
  | .var _ => Q.val_nat 0
  | .neg a => (Q.val_neg _).trans (congrArg _ a.val_number)
  | .add a b => (Q.val_add ..).trans (congr (congrArg _ a.val_number) b.val_number)
  | .mul a b => (Q.val_mul ..).trans (congr (congrArg _ a.val_number) b.val_number)
  | .pow a n => (Q.val_pow ..).trans (congrArg (· ^ n) a.val_number)
  | .sub a b => (Q.val_add a.number b.number.neg).trans <| by
    rw [Q.val_neg, a.val_number, b.val_number]; exact (Lean.Grind.Ring.sub_eq_add_neg ..).symm
  | .div a b => (Q.val_mul a.number b.number.inv).trans <| by
    rw [Q.val_inv, a.val_number, b.val_number]; exact (Lean.Grind.Field.div_eq_mul_inv ..).symm
  | .ite c a b => by
    show (bif c.test then _ else _ : Q).val = _
    cases h : c.test
    · exact b.val_number.trans (if_neg (mt c.test_iff.mpr (ne_true_of_eq_false h))).symm
    · exact a.val_number.trans (if_pos (c.test_iff.mp h)).symm
theorem Cond.test_iff : ∀ c : Cond, c.test ↔ c.Holds fun _ => (0 : K)
  | .yes => iff_true_intro rfl
  | .no => iff_false_intro nofun
  | .le a b => (Q.le_iff (K := K) (a := a.number) (b := b.number)).trans <| by
    rw [a.val_number, b.val_number]; rfl
  | .lt a b => (not_iff (b := b.number.le a.number)).trans <| by
    rw [Q.le_iff (K := K), a.val_number, b.val_number]; exact Std.not_le
  | .eq a b => by
    show (a.number.le b.number && b.number.le a.number) ↔ _
    rw [Bool.and_eq_true]
    rw [Q.le_iff (K := K), Q.le_iff (K := K), a.val_number, b.val_number]
    show _ ↔ _ = _; grind
  | .not c => not_iff.trans (not_congr c.test_iff)
  | .and c d => Bool.and_eq_true_iff.trans (and_congr c.test_iff d.test_iff)
  | .or c d => Bool.or_eq_true_iff.trans (or_congr c.test_iff d.test_iff)
end

/-- A way to prove `P`: for some hint, a condition on the variables is enough. -/
structure Rule (env : Nat → K) {H : Type} (goal : H → Cond) (P : Prop) : Prop where
  sound : ∀ hint, (goal hint).Holds env → P

theorem Rule.compute {H} {goal : H → Cond} {P} (rule : Rule (fun _ => (0 : K)) goal P) (hint : H)
    (h : (goal hint).test = true) : P :=
  rule.sound hint ((Cond.test_iff _).mp h)

theorem Rule.condition (env : Nat → K) (c : Cond) : Rule env (fun _ : Unit => c) (c.Holds env) :=
  ⟨fun _ h => h⟩

/-! ### Lists of formulas -/

def Cond.ofBool (b : Bool) : Cond := bif b then .yes else .no
def Cond.all {α} (l : List α) (f : α → Cond) : Cond := l.rec .yes fun a _ => .and (f a)
def Cond.asGood : Player → Formula → Formula → Cond
  | .one, a, b => .le b a
  | .two, a, b => .le a b
def Formula.sum (l : List Formula) : Formula := l.rec 0 fun a _ => .add a
def Formula.isZero : Formula → Bool
  | .num 0 => true
  | _ => false
def Formula.dot (x : List Formula) : List Formula → Formula :=
  x.rec (fun _ => 0) fun a _ rest y => y.rec 0 fun b y _ => a.isZero.rec (.add (.mul a b) (rest y)) (rest y)
def Cond.distribution (n : Nat) (x : List Formula) : Cond :=
  .and (.ofBool (x.length == n)) (.and (.all x (.le 0)) (.eq (.sum x) (.num 1)))

abbrev vals (env : Nat → K) (l : List Formula) : List K := l.map (·.val env)

@[simp] theorem val_zero : (0 : Formula).val env = 0 := rfl

@[simp] theorem holds_ofBool {b} : (Cond.ofBool b).Holds env ↔ b := by
  cases b
  · exact iff_of_false id nofun
  · exact iff_of_true trivial rfl

@[simp] theorem holds_all {α} {l : List α} {f} :
    (Cond.all l f).Holds env ↔ ∀ a ∈ l, (f a).Holds env := by
  induction l with
  | nil => exact iff_of_true trivial nofun
  | cons a l ih => exact (and_congr .rfl ih).trans (List.forall_mem_cons (p := fun a => (f a).Holds env)).symm

@[simp] theorem holds_asGood {p a b} :
    (Cond.asGood p a b).Holds env ↔ AsGood p (a.val env) (b.val env) := by
  cases p <;> rfl

@[simp] theorem val_sum {l} : (Formula.sum l).val env = (vals env l).sum := by
  induction l with
  | nil => rfl
  | cons a l ih => exact congrArg (a.val env + ·) ih

theorem val_isZero {a : Formula} (h : a.isZero) : a.val env = 0 := by
  unfold Formula.isZero at h; split at h
  · rfl
  · cases h

theorem skip_zero {a : Formula} (h : a.isZero) (b c : K) : c = a.val env * b + c := by
  rw [val_isZero h, Lean.Grind.Semiring.zero_mul, Lean.Grind.AddCommMonoid.zero_add]

@[simp] theorem val_dot : ∀ {x y}, (Formula.dot x y).val env = dot (vals env x) (vals env y)
  | [], _ | _ :: _, [] => rfl
  | a :: x, b :: y => by
    show Formula.val env (a.isZero.rec (.add (.mul a b) (.dot x y)) (.dot x y)) = _
    cases z : a.isZero
    · exact congrArg (a.val env * b.val env + ·) (@val_dot x y)
    · exact (@val_dot x y).trans (skip_zero z ..)

@[simp] theorem val_nth {l : List Formula} {i} : (nth l i).val env = nth (vals env l) i := by
  simp only [nth, List.getD_eq_getElem?_getD, List.getElem?_map]; cases l[i]? <;> rfl

theorem vals_getD (x : List (List Formula)) (i) :
    (x.map (vals env)).getD i [] = vals env (x.getD i []) := by
  simp only [List.getD_eq_getElem?_getD, List.getElem?_map]; cases x[i]? <;> rfl

@[simp] theorem holds_distribution {n x} :
    (Cond.distribution n x).Holds env ↔ IsDistribution n (vals env x) := by
  simp [Cond.distribution, IsDistribution]
