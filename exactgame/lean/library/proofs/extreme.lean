/-! ### Extreme strategies

A certificate cuts the optimal set into parts, in each of which formulas give the weights. A
hyperplane separates each strategy from the others.
-/

def Cond.mixes (list : List (List Formula)) (x weights : List Formula) : Cond :=
  .and (.distribution list.length weights)
    (.all (List.range x.length) fun i => .eq (nth x i) (.dot weights (list.map (nth · i))))

theorem of_mixes {list x weights} (h : (Cond.mixes list x weights).Holds env) :
    IsMixtureOf (list.map (vals env)) (vals env x) := by
  refine ⟨_, List.length_map .. ▸ holds_distribution.mp h.1, fun i lt => ?_⟩
  have : _ = _ := holds_all.mp h.2 i (List.mem_range.mpr (List.length_map .. ▸ lt))
  simpa only [val_nth, val_dot, List.map_map, Function.comp_def] using this

theorem dot_map_add {α} (a : K) (f k : α → K) : ∀ (w : List K) (l : List α),
    dot w (l.map fun s => a * f s + k s) = a * dot w (l.map f) + dot w (l.map k)
  | [], _ | _ :: _, [] => by show (0 : K) = a * 0 + 0; grind
  | _ :: w, _ :: l => by simp only [List.map_cons, dot, dot_map_add a f k w l]; grind

/-- A linear function of the first coordinates. -/
def linear (c : List K) (x : Nat → K) : K := c.rec (fun _ => 0)
  (fun a _ rest (x : Nat → K) => a * x 0 + rest fun i => x (i + 1)) x

theorem linear_mixture {α} (w : List K) (l : List α) (c : List K) (x : Nat → K) (f : α → Nat → K)
    (h : ∀ i < c.length, x i = dot w (l.map (f · i))) :
    linear c x = dot w (l.map fun s => linear c (f s)) := by
  induction c generalizing x f with
  | nil =>
    have := dot_map_add (K := K) 1 (fun _ => 0) (fun _ => (0 : K)) w l
    simp only [Lean.Grind.Semiring.mul_zero, Lean.Grind.Semiring.add_zero] at this
    show 0 = dot w (l.map fun _ => 0); grind
  | cons a c ih =>
    refine Eq.trans ?_ (dot_map_add a (f · 0) (fun s => linear c fun i => f s (i + 1)) w l).symm
    rw [← h 0 (Nat.succ_pos _), ← ih (fun i => x (i + 1)) _ fun i lt => h _ (Nat.succ_lt_succ lt)]
    rfl

theorem linear_nth : ∀ c x : List K, linear c (nth x) = dot c x
  | [], _ => rfl
  | a :: c, b :: x => congrArg (a * b + ·) (linear_nth c x)
  | a :: c, [] => (congrArg (a * 0 + ·) (linear_nth c [])).trans <| by
    cases c <;> (show a * 0 + 0 = 0; grind)

/-- On the list, the linear function c is at least the level. At x it is less. -/
def Cond.separates (list : List (List Formula)) (x : List Formula) (h : List Formula × Formula) : Cond :=
  .and (.ofBool (h.1.length ≤ x.length))
    (.and (.lt (.dot h.1 x) h.2) (.all list fun s => .le h.2 (.dot h.1 s)))

theorem of_separates {list x hint} (h : (Cond.separates list x hint).Holds env) :
    ¬IsMixtureOf (list.map (vals env)) (vals env x) := by
  intro ⟨w, ⟨length, pos, sum⟩, same⟩
  have short := of_decide_eq_true (holds_ofBool.mp h.1)
  have mixed := linear_mixture w (list.map (vals env)) (vals env hint.1) (nth (vals env x)) nth
    fun i lt => same i (by rw [List.length_map] at *; omega)
  simp only [linear_nth] at mixed
  have high := asGood_dot (p := .one) (v := hint.2.val env)
    (a := (list.map (vals env)).map (dot (vals env hint.1))) pos
    (List.forall_mem_map.mpr <| List.forall_mem_map.mpr fun s mem =>
      (congrArg _ (val_dot (env := env))).mp (holds_le.mp (holds_all.mp h.2.2 s mem))) (by rw [List.length_map]; omega)
  rw [sum, Lean.Grind.Semiring.one_mul, ← mixed, ← val_dot] at high
  exact Std.not_le.mpr h.2.1 high

theorem vals_erased (list : List (List Formula)) (i) :
    (list.map (vals env)).eraseIdx i = (list.eraseIdx i).map (vals env) := by
  simp only [List.eraseIdx_eq_take_drop_succ, List.map_append, List.map_take, List.map_drop]

structure Census (H : Type) where
  value : Formula
  hints : List H
  /-- An optimal strategy of the opponent. -/
  other : List Formula × H
  /-- Replies that mark out the optimal set. -/
  replies : List (List Formula)
  weights : Cond × Cert (List Formula)
  planes : List (List Formula × Formula)

/-- The player's strategies have `n` coordinates, and `member` holds when they are the variables. -/
def Census.goal (c : Checker (List Formula) H) (A : List (List Formula)) (n : Nat) (member : Cond)
    (p : Player) (list : List (List Formula)) (h : Census H) : Cond :=
  let lift (a : Formula) := a.subst (behind n)
  .and (.ofBool !list.isEmpty) <|
  .and (.all (List.range list.length) fun i =>
    c.secures p (list.getD i []) h.value (h.hints.getD i h.other.2)) <|
  .and (c.secures p.other h.other.1 h.value h.other.2) <| .and (.all h.replies (c.isStrategy p.other)) <|
  .and (.forAll n (.and member (.all h.replies fun t =>
      .asGood p (.dot (vars n) ((prices A p.other t).map lift)) (lift h.value)))
    (.mixes (list.map (·.map lift)) (vars n)) h.weights) <|
  .all (List.range list.length) fun i =>
    .separates (list.eraseIdx i) (list.getD i []) (h.planes.getD i ([], 0))

section
variable {g : Game K (List K)} {c : Checker (List Formula) H}

theorem Checker.Exact.extreme (ok : c.Exact env g (vals env)) (A) (n member p list)
    (pays : g.payoff = bilinear (List.map (vals env) A))
    (fits : ∀ x, g.IsStrategy p x → x.length = n ∧ Cond.Holds (push n x env) member) :
    Rule env (Census.goal c A n member p list) (AreExtreme g p (list.map (vals env))) := by
  refine ⟨fun h ⟨filled, own, other, replies, weights, planes⟩ => ?_⟩
  have own (s) (mem : s ∈ list) : Secures g p (vals env s) (h.value.val env) := by
    obtain ⟨i, lt, rfl⟩ := List.getElem_of_mem mem
    exact List.getElem_eq_getD (h := lt) [] ▸ ok.sound _ _ _ _ (holds_all.mp own i (List.mem_range.mpr lt))
  refine ⟨List.forall_mem_map.mpr fun s mem => (own s mem).optimal (ok.sound _ _ _ _ other),
    fun x optimal => ?_, fun i lt => ?_⟩
  · obtain ⟨s, mem⟩ := List.exists_mem_of_ne_nil list (by simpa using filled)
    have secures := optimal.secures (own s mem).can
    have is := fits x secures.1
    obtain ⟨_, mixes⟩ := of_forAll weights x ⟨is.2, holds_all.mpr fun t mem => by
      rw [holds_asGood, val_dot, vals_vars is.1, vals_lifted, val_lifted, ← outcome_eq pays]
      have := secures.2 _ ((ok.isStrategy _ t).mp (holds_all.mp replies t mem))
      cases p <;> exact this⟩
    have := of_mixes mixes
    rwa [vals_vars is.1, List.map_map, show vals _ ∘ _ = vals env from funext fun _ => vals_lifted] at this
  · rw [vals_erased, vals_getD]
    exact of_separates (holds_all.mp planes i (List.mem_range.mpr (List.length_map .. ▸ lt)))

theorem matrix_extreme (env : Nat → K) (A p list) :
    Rule env (Census.goal (matrixChecker A) A (side A p) (.distribution (side A p) (vars (side A p))) p list)
      (AreExtreme (matrixGame (A.map (vals env))) p (list.map (vals env))) :=
  (matrix_exact env A).extreme A _ _ p list rfl
    fun _ h => have is := matrix_isStrategy.mp h
      ⟨is.1, by rwa [holds_distribution, vals_vars is.1]⟩

/-- Why a list is not that of the extreme strategies. -/
inductive Flaw (H : Type)
  /-- Another strategy secures an amount that this entry does not. -/
  | poor (i : Nat) (hint : Formula × List Formula × H × Option (List Formula))
  /-- An optimal strategy is no mixture of the list. -/
  | missing (s : List Formula) (hint : Formula × H × List Formula × H) (plane : List Formula × Formula)
  /-- This entry is a mixture of the others. -/
  | inner (i : Nat) (weights : List Formula)

def Flaw.goal (c : Checker (List Formula) H) (p : Player) (list : List (List Formula)) : Flaw H → Cond
  | .poor i h => .and (.ofBool (i < list.length))
    (.and (c.secures p h.2.1 h.1 h.2.2.1) (c.fails p (list.getD i []) h.1 h.2.2.2))
  | .missing s h plane => .and
    (.and (c.secures p s h.1 h.2.1) (c.secures p.other h.2.2.1 h.1 h.2.2.2)) (.separates list s plane)
  | .inner i weights =>
    .and (.ofBool (i < list.length)) (.mixes (list.eraseIdx i) (list.getD i []) weights)

theorem Checker.Exact.notExtreme (ok : c.Exact env g (vals env)) (p list) :
    Rule env (Flaw.goal c p list) (¬AreExtreme g p (list.map (vals env))) := by
  refine ⟨fun flaw h is => ?_⟩
  cases flaw with
  | poor i hint =>
    have lt := of_decide_eq_true (holds_ofBool.mp h.1)
    exact (ok.notOptimal p _).sound hint h.2
      (is.1 _ (List.mem_map_of_mem (List.getElem_eq_getD (h := lt) [] ▸ List.getElem_mem lt)))
  | missing s hint plane => exact of_separates h.2 (is.2.1 _ ((ok.sound.optimal p s).sound hint h.1))
  | inner i weights =>
    have lt := of_decide_eq_true (holds_ofBool.mp h.1)
    refine is.2.2 i (by rwa [List.length_map]) ?_
    rw [vals_erased, vals_getD]; exact of_mixes h.2

end
