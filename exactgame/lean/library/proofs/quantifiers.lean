/-! ### Conditions for all values of further variables -/

/-- The first `n` entries of the list, and then the rest. -/
def push {α} [OfNat α 0] (n : Nat) (l : List α) (rest : Nat → α) (i : Nat) : α :=
  if i < n then nth l i else rest (i - n)

mutual
def Formula.subst (f : Nat → Formula) : Formula → Formula
  | .var i => f i
  | .num n => .num n
  | .rat q => .rat q
  | .int n => .int n
  | .neg a => .neg (a.subst f)
  | .add a b => .add (a.subst f) (b.subst f)
  | .sub a b => .sub (a.subst f) (b.subst f)
  | .mul a b => .mul (a.subst f) (b.subst f)
  | .div a b => .div (a.subst f) (b.subst f)
  | .pow a n => .pow (a.subst f) n
  | .ite c a b => .ite (c.subst f) (a.subst f) (b.subst f)
def Cond.subst (f : Nat → Formula) : Cond → Cond
  | .yes => .yes
  | .no => .no
  | .le a b => .le (a.subst f) (b.subst f)
  | .lt a b => .lt (a.subst f) (b.subst f)
  | .eq a b => .eq (a.subst f) (b.subst f)
  | .not c => .not (c.subst f)
  | .and c d => .and (c.subst f) (d.subst f)
  | .or c d => .or (c.subst f) (d.subst f)
end

theorem congr₂ {α β : Type} (f : α → α → β) {a b c d} (h : a = b) (k : c = d) : f a c = f b d :=
  h ▸ k ▸ rfl

mutual
theorem Formula.val_subst (f) : ∀ a : Formula, (a.subst f).val env = a.val fun i => (f i).val env
  | .var _ | .num _ | .rat _ | .int _ => rfl
  | .neg a => congrArg Neg.neg (a.val_subst f)
  | .add a b => congr₂ HAdd.hAdd (a.val_subst f) (b.val_subst f)
  | .sub a b => congr₂ HSub.hSub (a.val_subst f) (b.val_subst f)
  | .mul a b => congr₂ HMul.hMul (a.val_subst f) (b.val_subst f)
  | .div a b => congr₂ HDiv.hDiv (a.val_subst f) (b.val_subst f)
  | .pow a n => congrArg (· ^ n) (a.val_subst f)
  | .ite c a b => (congrArg (ifThen · _ _) (c.holds_subst f)).trans
    (congr₂ (ifThen _) (a.val_subst f) (b.val_subst f))
theorem Cond.holds_subst (f) : ∀ c : Cond, (c.subst f).Holds env = c.Holds fun i => (f i).val env
  | .yes | .no => rfl
  | .le a b => congr₂ LE.le (a.val_subst f) (b.val_subst f)
  | .lt a b => congr₂ LT.lt (a.val_subst f) (b.val_subst f)
  | .eq a b => congr₂ Eq (a.val_subst f) (b.val_subst f)
  | .not c => congrArg Not (c.holds_subst f)
  | .and c d => congr₂ And (c.holds_subst f) (d.holds_subst f)
  | .or c d => congr₂ Or (c.holds_subst f) (d.holds_subst f)
end

/-- The old variables, behind `n` new ones. -/
def behind (n i : Nat) : Formula := .var (i + n)
def vars (n : Nat) : List Formula := (List.range n).map .var

theorem val_behind {n} {l : List K} : (fun i => (behind n i).val (push n l env)) = env :=
  funext fun i => (if_neg (by omega)).trans (congrArg env (Nat.add_sub_cancel ..))

@[simp] theorem val_lifted {n} {l : List K} {a : Formula} :
    (a.subst (behind n)).val (push n l env) = a.val env := by rw [a.val_subst, val_behind]

theorem vals_lifted {n} {l : List K} {x : List Formula} :
    vals (push n l env) (x.map (·.subst (behind n))) = vals env x := by
  simp only [List.map_map, Function.comp_def, val_lifted]

theorem val_push {n l f} :
    (fun i => (push n l f i : Formula).val env) = push n (vals env l) fun i => (f i).val env :=
  funext fun i => by simp only [push, apply_ite (Formula.val env), val_nth]

theorem vals_vars {n} {l : List K} (h : l.length = n) : vals (push n l env) (vars n) = l := by
  refine List.ext_getElem (by simp only [vars, List.length_map, List.length_range, h]) fun i _ lt => ?_
  simp only [vars, List.getElem_map, List.getElem_range]
  exact (if_pos (h ▸ lt)).trans (List.getElem_eq_getD 0).symm

/-- The hint is a region of the old variables, and a certificate in the new ones and the old. -/
def Cond.forAll (n : Nat) (given : Cond) (goal : H → Cond) (hint : Cond × Cert H) : Cond :=
  .and hint.1 (.ofBool (hint.2.check (.and (hint.1.subst (behind n)) given) goal []))

theorem of_forAll {n given} {goal : H → Cond} {hint} (h : (Cond.forAll n given goal hint).Holds env)
    (l : List K) (k : given.Holds (push n l env)) : ∃ hint, (goal hint).Holds (push n l env) :=
  hint.2.sound (given := .and _ _) ⟨by rw [Cond.holds_subst, val_behind]; exact h.1, k⟩
    (List.forall_mem_nil _) (holds_ofBool.mp h.2)
