/-! ### Mixtures, against which a pure reply is as good as any -/

section
variable {P R : Type} {pure : R → P} {Allowed : Player → P → Prop} {pay : P → P → K}

def facing {α β} (pay : α → α → β) : Player → α → α → β
  | .one, own, reply => pay own reply
  | .two, own, reply => pay reply own

theorem mean_cons (e) (m : List (K × P)) (f) : mean (e :: m) f = e.1 * f e.2 + mean m f := rfl

theorem mean_const (m : List (K × P)) (c : K) : mean m (fun _ => c) = (m.map (·.1)).sum * c := by
  induction m with
  | nil => exact (Lean.Grind.Semiring.zero_mul c).symm
  | cons e m ih => rw [mean_cons, ih]; exact (Lean.Grind.Semiring.right_distrib ..).symm

theorem mean_zero (m : List (K × P)) : mean m (fun _ => 0) = 0 :=
  (mean_const m 0).trans (Lean.Grind.Semiring.mul_zero _)

theorem mean_add (m : List (K × P)) (c : K) (f k : P → K) :
    mean m (fun a => c * f a + k a) = c * mean m f + mean m k := by
  induction m with
  | nil => show (0 : K) = c * 0 + 0; grind
  | cons e m ih => simp only [mean_cons, ih]; grind

theorem mean_comm (x y : List (K × P)) :
    mean x (fun a => mean y (pay a)) = mean y fun b => mean x (pay · b) := by
  induction x with
  | nil => exact (mean_zero y).symm
  | cons e x ih => simp only [mean_cons, mean_add, ih]

theorem mean_asGood {m : List (K × P)} {f : P → K}
    (h : ∀ e ∈ m, 0 ≤ e.1 ∧ (e.1 ≠ 0 → AsGood p (f e.2) v)) :
    AsGood p (mean m f) (mean m fun _ => v) := by
  induction m with
  | nil => exact .refl
  | cons e m ih =>
    have h := List.forall_mem_cons.mp h
    refine AsGood.add (a := e.1 * f e.2) (b := e.1 * v) ?_ (ih h.2)
    by_cases z : e.1 = 0
    · simp only [z, Lean.Grind.Semiring.zero_mul, AsGood.refl]
    · exact (h.1.2 z).scale h.1.1

theorem mixed_secures {m} (ok : (mixedGame Allowed pay).IsStrategy p m)
    (h : ∀ b, Allowed p.other b → AsGood p (mean m (facing pay p · b)) v) :
    Secures (mixedGame Allowed pay) p m v := by
  refine ⟨ok, fun t ht => ?_⟩
  have := mean_asGood (m := t) (f := fun b => mean m (facing pay p · b)) fun e mem =>
    ⟨ht.1.2.1 _ (List.mem_map_of_mem mem), fun z => h _ (ht.2 e mem z)⟩
  rw [mean_const, ht.1.2.2, Lean.Grind.Semiring.one_mul] at this
  cases p
  · exact (congrArg (AsGood _ · v) (mean_comm m t)).mpr this
  · exact this

def readMixture (env : Nat → K) (pure : R → P) (m : List (Formula × R)) : List (K × P) :=
  m.map fun e => (e.1.val env, pure e.2)

def Formula.mean (m : List (Formula × R)) (f : R → Formula) : Formula :=
  .sum (m.map fun e => .mul e.1 (f e.2))

theorem val_mean {m : List (Formula × R)} {f : R → Formula} {k : P → K}
    (h : ∀ e ∈ m, e.1.val env ≠ 0 → (f e.2).val env = k (pure e.2)) :
    (Formula.mean m f).val env = mean (readMixture env pure m) k := by
  simp only [Formula.mean, val_sum, mean, readMixture, List.map_map]
  refine congrArg _ (List.map_congr_left fun e mem => ?_)
  show e.1.val env * _ = e.1.val env * _
  by_cases z : e.1.val env = 0
  · simp only [z, Lean.Grind.Semiring.zero_mul]
  · rw [h e mem z]

/-- Each pure strategy that has weight meets the condition. -/
def Cond.used (m : List (Formula × R)) (f : R → Cond) : Cond :=
  .all m fun e => .or (f e.2) (.eq e.1 0)

theorem holds_used {m : List (Formula × R)} {f} :
    (Cond.used m f).Holds env ↔ ∀ e ∈ m, e.1.val env ≠ 0 → (f e.2).Holds env := by
  simp only [Cond.used, holds_all]
  exact forall₂_congr fun _ _ => Classical.or_iff_not_imp_right

def Cond.mixture (m : List (Formula × R)) (allowed : R → Cond) : Cond :=
  .and (.distribution m.length (m.map (·.1))) (.used m allowed)

theorem holds_mixture {m : List (Formula × R)} {allowed} : (Cond.mixture m allowed).Holds env ↔
    IsDistribution (readMixture env pure m).length ((readMixture env pure m).map (·.1)) ∧
      ∀ e ∈ m, e.1.val env ≠ 0 → (allowed e.2).Holds env :=
  and_congr (by simp only [holds_distribution, readMixture, List.length_map, List.map_map]; rfl)
    holds_used

theorem isStrategy_of {m : List (Formula × R)} {allowed} (h : (Cond.mixture m allowed).Holds env)
    (k : ∀ a, (allowed a).Holds env → Allowed p (pure a)) :
    (mixedGame Allowed pay).IsStrategy p (readMixture env pure m) :=
  have h := (holds_mixture (pure := pure)).mp h
  ⟨h.1, List.forall_mem_map.mpr fun e mem z => k _ (h.2 e mem z)⟩

def mixedChecker (allowed : Player → R → Cond) (pay : R → R → Formula)
    (test : Player → List (Formula × R) → Formula → H → Cond) : Checker (List (Formula × R)) H where
  isStrategy p m := .mixture m (allowed p)
  payoff x y := .mean x fun a => .mean y (pay a)
  secures p m v hint := .and (.mixture m (allowed p)) (test p m v hint)

theorem mixed_exact {allowed pays} {test : Player → _ → _ → H → Cond}
    (h : ∀ p a, (allowed p a).Holds env ↔ Allowed p (pure a))
    (k : ∀ a b, (pays a b).val env = pay (pure a) (pure b))
    (sound : ∀ p m v hint, (test p m v hint).Holds env → ∀ b, Allowed p.other b →
      AsGood p (mean (readMixture env pure m) (facing pay p · b)) (v.val env)) :
    (mixedChecker allowed pays test).Exact env (mixedGame Allowed pay) (readMixture env pure) where
  isStrategy p _ := ⟨fun ok => isStrategy_of ok fun a => (h p a).mp, fun ok =>
    holds_mixture.mpr ⟨ok.1, fun e mem z => (h p _).mpr (List.forall_mem_map.mp ok.2 e mem z)⟩⟩
  payoff x y := val_mean (env := env) (pure := pure) (m := x) (f := fun a => .mean y (pays a))
    (k := fun a => mean (readMixture env pure y) (pay a)) fun e _ _ =>
    val_mean (k := pay (pure e.2)) fun _ _ _ => k ..
  sound p m v hint ok :=
    mixed_secures (isStrategy_of ok.1 fun a => (h p a).mp) (sound p m v hint ok.2)

end
