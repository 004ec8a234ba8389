/-! ### Boards, for all numbers of rounds

The hint is a table for a short game. For each round and each displacement that a reply can reach,
it bounds what has been paid. If the paths repeat over a lap of `lap` rounds from the round `mark`,
and the table gains `rise` over that lap, then a game with k more laps is bounded by k·`rise` more.
-/

structure Pattern where
  (start tail ending : List Int)

def Pattern.path (a : Pattern) (rounds : Nat) : List Int :=
  bif a.tail.isEmpty then a.start else repeating a.start a.tail a.ending rounds

theorem moved_succ (path : List Int) (t) : moved path (t + 1) = moved path t + nth path t := by
  simp only [moved, List.take_add_one, List.sum_append, nth, List.getD_eq_getElem?_getD]
  cases path[t]? <;> simp

theorem nth_repeating (start tail ending n t) : nth (repeating start tail ending n) t =
    if t < n - ending.length then
      if t < start.length then nth start t else nth tail ((t - start.length) % tail.length)
    else nth ending (t - (n - ending.length)) := by
  simp only [repeating, nth, List.getD_eq_getElem?_getD, List.getElem?_append, List.length_map,
    List.length_range]
  split <;> simp [*]

theorem nth_mem {l : List Int} {i} (h : i < l.length) : nth l i ∈ l :=
  (congrArg (· ∈ l) (List.getElem_eq_getD 0)).mp (List.getElem_mem h)

section
variable (short mark lap k : Nat)

/-- Round i of the short game stands for round i + j·lap of the long one. -/
def Stands (i j : Nat) : Prop := i ≤ short ∧ j ≤ k ∧ (0 < j → mark ≤ i) ∧ (j < k → i ≤ mark + lap)

variable {short mark lap k}

theorem by_laps {P : Nat → Nat → Prop} (room : k = 0 ∨ mark + lap ≤ short) (first : P 0 0)
    (next : ∀ i j, Stands short mark lap k i j → Stands short mark lap k (i + 1) j → P i j → P (i + 1) j)
    (again : ∀ j, j < k → P (mark + lap) j → P mark (j + 1)) :
    ∀ j i, Stands short mark lap k i j → P i j := by
  unfold Stands at *
  intro j
  induction j with
  | zero =>
    intro i h
    induction i with
    | zero => exact first
    | succ i ih => exact next i 0 (by omega) h (ih (by omega))
  | succ j before =>
    intro i h
    induction i using Nat.strongRecOn with | _ i ih
    by_cases e : i = mark
    · exact e ▸ again j (by omega) (before _ (by omega))
    · obtain ⟨i, rfl⟩ : ∃ m, i = m + 1 := ⟨i - 1, by omega⟩
      exact next i _ (by omega) h (ih i (by omega) (by omega))

/-- The path repeats over the lap, and comes back to its place on a board of this size. -/
def Pattern.Laps (a : Pattern) (size short mark lap : Nat) : Prop :=
  a.tail ≠ [] ∧ a.start.length ≤ mark ∧ a.tail.length ∣ lap ∧ mark + lap + a.ending.length ≤ short ∧
    moved (a.path short) (mark + lap) % size = moved (a.path short) mark % size

instance {a size} : Decidable (Pattern.Laps a size short mark lap) := by
  unfold Pattern.Laps; infer_instance

theorem Pattern.same_place {a : Pattern} {size} (h : k = 0 ∨ a.Laps size short mark lap) (j i) :
    Stands short mark lap k i j →
      moved (a.path (short + lap * k)) (i + lap * j) % size = moved (a.path short) i % size := by
  obtain rfl | ⟨tail, start, ⟨m, dvd⟩, room, back⟩ := h
  · intro h; obtain rfl : j = 0 := Nat.le_zero.mp h.2.1; rfl
  refine by_laps (mark := mark) (lap := lap) (short := short) (k := k) (P := fun i j =>
    moved (a.path (short + lap * k)) (i + lap * j) % size = moved (a.path short) i % size)
    (by omega) rfl (fun i j h h' ih => ?_) (fun j _ ih => ?_) j i
  · have step : nth (a.path (short + lap * k)) (i + lap * j) = nth (a.path short) i := by
      have late : lap * j = lap * k ∨ lap * j ≤ lap * k ∧ i + 1 ≤ mark + lap :=
        (Nat.eq_or_lt_of_le h.2.1).imp (congrArg _) fun lt => ⟨Nat.mul_le_mul_left _ h.2.1, h'.2.2.2 lt⟩
      have soon : lap * j = 0 ∨ mark ≤ i := (Nat.eq_zero_or_pos j).imp (congrArg (lap * ·)) h.2.2.1
      have period (h : a.start.length ≤ i) : (i + lap * j - a.start.length) % a.tail.length
          = (i - a.start.length) % a.tail.length := by
        rw [Nat.sub_add_comm h, dvd, Nat.mul_assoc, Nat.add_mul_mod_self_left]
      simp only [Pattern.path, List.isEmpty_eq_false_iff.mpr tail, cond, nth_repeating]
      clear ih back dvd h h'
      generalize lap * j = gone at *
      generalize lap * k = more at *
      by_cases early : i < short - a.ending.length
      · rw [if_pos early, if_pos (by omega)]
        by_cases first : i < a.start.length
        · rw [show i + gone = i by omega]
        · rw [if_neg first, if_neg (by omega), period (by omega)]
      · rw [if_neg early, if_neg (by omega)]; congr 1; omega
    rw [Nat.add_right_comm, moved_succ, moved_succ, step]
    exact Int.add_emod_eq_add_emod_right _ ih
  · rw [← back, ← ih, Nat.mul_succ]; congr 2; omega

theorem Pattern.allowed {a : Pattern} {size} {steps : List Int} (h : a.Laps size short mark lap)
    (legal : ∀ step ∈ a.start ++ a.tail ++ a.ending, step ∈ steps) :
    (a.path (short + lap * k)).length = short + lap * k ∧
      ∀ step ∈ a.path (short + lap * k), step ∈ steps := by
  have := h.2.2.2.1
  simp only [Pattern.path, List.isEmpty_eq_false_iff.mpr h.1, cond, repeating, List.length_append,
    List.length_map, List.length_range, List.forall_mem_append, List.forall_mem_map] at legal ⊢
  refine ⟨by omega, fun t _ => ?_, legal.2⟩
  split
  next lt => exact legal.1.1 _ (nth_mem lt)
  next => exact legal.1.2 _ (nth_mem (Nat.mod_lt _ (List.length_pos_iff.mpr h.1)))

end

/-- The two displacements that are paid in a round, from each player's before and after it. -/
def landings (own own' reply reply' : Int) : Player → Int × Int
  | .one => (own' + reply, own' + reply')
  | .two => (reply' + own, reply' + own')

theorem AsGood.onward {a e f c r : K} : AsGood p a (e + r) → AsGood p (e + c) f →
    AsGood p (a + c) (f + r) := by
  cases p <;> simp only [AsGood] <;> grind

theorem AsGood.lap {a e f j r : K} : AsGood p a (e + j * r) → AsGood p (e - r) f →
    AsGood p a (f + (j + 1) * r) := by
  cases p <;> simp only [AsGood] <;> grind

structure Board where
  (labels chances : List Formula)
  steps : Player → List Int

structure Table where
  mark : Nat
  rise : Formula
  rows : List (List (Int × Formula))

namespace Board
variable (b : Board)

def size : Nat := b.labels.length

def rewards : List Formula := (List.range b.size).map fun d : Nat =>
  .dot b.chances ((List.range b.size).map fun start : Nat => nth b.labels ((start + d : Int) % b.size).toNat)

def label (d : Int) : Formula := nth b.rewards (d % b.size).toNat

def play (x y : List Int) (rounds : Nat) : Formula := rounds.rec 0 fun t before => .add before
  (.add (b.label (moved x (t + 1) + moved y t)) (b.label (moved x (t + 1) + moved y (t + 1))))

/-- What round t pays, if the reply goes from d to e. -/
def paid (p : Player) (path : List Int) (t : Nat) (d e : Int) : Formula :=
  let at' := landings (moved path t) (moved path (t + 1)) d e p
  .add (b.label at'.1) (b.label at'.2)

def reaches (p : Player) (row : List (Int × Formula)) (d : Int) (x : Formula) : Cond :=
  (row.lookup d).elim .no (.asGood p x)

def bounded (short lap : Nat) (laps : Formula) (p : Player) (m : List (Formula × Pattern))
    (v : Formula) (t : Table) : Cond :=
  .and (.used m fun a => .ofBool (lap = 0 ∨ a.Laps b.size short t.mark lap)) <|
  .and (.ofBool (t.mark + lap ≤ short)) <|
  .and (reaches p (t.rows.getD 0 []) 0 0) <|
  .and (.all (List.range short) fun i => .all (t.rows.getD i []) fun e =>
    .all (b.steps p.other) fun step => reaches p (t.rows.getD (i + 1) []) ((e.1 + step) % b.size)
      (.add e.2 (.mean m fun a => b.paid p (a.path short) i e.1 (e.1 + step)))) <|
  .and (.all (t.rows.getD (t.mark + lap) []) fun e =>
    reaches p (t.rows.getD t.mark []) e.1 (.sub e.2 t.rise)) <|
  .all (t.rows.getD short []) fun e => .asGood p (.add e.2 (.mul laps t.rise)) v

variable {b}

theorem val_label (d : Int) :
    (b.label d).val env = labelAt (vals env b.labels) (vals env b.chances) d := by
  obtain ⟨_ | ⟨a, labels⟩, chances, steps⟩ := b
  · cases chances <;> rfl
  generalize e : Board.mk (a :: labels) chances steps = b
  have pos : (0 : Int) < b.size := e ▸ Int.natCast_pos.mpr (Nat.succ_pos _)
  have low := Int.emod_nonneg d (Int.ne_of_gt pos)
  have lt : (d % b.size).toNat < b.size := by have := Int.emod_lt_of_pos d pos; omega
  rw [label, nth, rewards, List.getD_eq_getElem?_getD, List.getElem?_map, List.getElem?_range lt]
  simp only [Option.map_some, Option.getD_some, val_dot, labelAt, List.map_map, Function.comp_def,
    val_nth, List.length_map, Int.toNat_of_nonneg low, Int.add_emod_emod]
  rfl

theorem val_play (x y) : ∀ n, (b.play x y n).val env
    = _root_.play (labelAt (vals env b.labels) (vals env b.chances)) x y n
  | 0 => rfl
  | n + 1 => by rw [_root_.play, ← val_play x y n, ← val_label, ← val_label]; rfl

theorem label_add {c c' d d' : Int} (h : c % b.size = c' % b.size) (k : d % b.size = d' % b.size) :
    b.label (c + d) = b.label (c' + d') := by
  rw [label, label, Int.add_emod, h, k, ← Int.add_emod]

theorem of_reaches {row d x} (h : (reaches p row d x).Holds env) :
    ∃ f, (d, f) ∈ row ∧ AsGood p (x.val env) (f.val env) := by
  unfold reaches at h
  cases e : row.lookup d <;> rw [e] at h
  · exact h.elim
  · obtain ⟨_, _, rfl, -⟩ := List.lookup_eq_some_iff.mp e
    exact ⟨_, by simp, holds_asGood.mp h⟩

theorem of_bounded {short lap k : Nat} {laps m v t} (count : laps.val env = (k : K)) (flat : lap = 0 → k = 0)
    (h : (b.bounded short lap laps p m v t).Holds env) (y : List Int)
    (legal : y.length = short + lap * k ∧ ∀ step ∈ y, step ∈ b.steps p.other) :
    AsGood p (mean (readMixture env (·.path (short + lap * k)) m) (facing (fun x y =>
      _root_.play (labelAt (vals env b.labels) (vals env b.chances)) x y (short + lap * k)) p · y))
      (v.val env) := by
  obtain ⟨used, room, first, next, again, last⟩ := h
  have room := of_decide_eq_true (holds_ofBool.mp room)
  let label := labelAt (vals env b.labels) (vals env b.chances)
  let mixture := readMixture env (·.path (short + lap * k)) m
  let total (n) := mean mixture (facing (fun x y => _root_.play label x y n) p · y)
  suffices ∃ e ∈ t.rows.getD short [], e.1 = moved y (short + lap * k) % b.size ∧
      AsGood p (total (short + lap * k)) (e.2.val env + k * t.rise.val env) by
    obtain ⟨e, mem, -, good⟩ := this
    exact good.trans (count ▸ holds_asGood.mp (holds_all.mp last e mem))
  refine by_laps (short := short) (k := k) (P := fun i j => ∃ e ∈ t.rows.getD i [],
    e.1 = moved y (i + lap * j) % b.size ∧
      AsGood p (total (i + lap * j)) (e.2.val env + j * t.rise.val env))
    (.inr room) ?_ ?_ ?_ k short (by unfold Stands; omega)
  · obtain ⟨f, mem, good⟩ := of_reaches first
    have zero : total (0 + lap * 0) = 0 := by cases p <;> exact mean_zero _
    rw [zero, cast_zero, Lean.Grind.Semiring.zero_mul]
    exact ⟨_, mem, rfl, (Lean.Grind.Semiring.add_zero (f.val env)).symm ▸ good⟩
  · intro i j now later ⟨e, mem, place, good⟩
    have lt : i + lap * j < y.length := by
      have := Nat.mul_le_mul_left lap now.2.1; have := later.1; omega
    obtain ⟨f, mem', step⟩ := of_reaches <| holds_all.mp (holds_all.mp
      (holds_all.mp next i (List.mem_range.mpr later.1)) e mem) _ (legal.2 _ (nth_mem lt))
    have before : e.1 % b.size = moved y (i + lap * j) % b.size := by rw [place, Int.emod_emod]
    have after := moved_succ y _ ▸ Int.add_emod_eq_add_emod_right (nth y (i + lap * j)) before
    rw [Nat.add_right_comm]
    refine ⟨_, mem', after, ?_⟩
    have sum : total (i + lap * j + 1) = total (i + lap * j) + (Formula.mean m fun a =>
        b.paid p (a.path short) i e.1 (e.1 + nth y (i + lap * j))).val env := by
      rw [val_mean (pure := (·.path (short + lap * k)))
        (k := fun x => (b.paid p x (i + lap * j) (moved y (i + lap * j)) (moved y (i + lap * j + 1))).val env),
        ← Lean.Grind.Semiring.one_mul (total (i + lap * j)), ← mean_add]
      · refine congrArg (mean mixture) (funext fun x => ?_)
        rw [Lean.Grind.Semiring.one_mul, paid, val_add, val_label, val_label]
        cases p <;> rfl
      · intro a mem z
        have laps := (of_decide_eq_true (holds_ofBool.mp (holds_used.mp used a mem z))).imp_left flat
        have own := (a.2.same_place laps j i now).symm
        have own' := (a.2.same_place laps j (i + 1) later).symm
        rw [Nat.add_right_comm] at own'
        cases p <;> simp only [paid, landings]
        · rw [label_add own' before, label_add own' after]
        · rw [label_add after own, label_add after own']
    rw [sum]
    exact good.onward step
  · intro j _ ⟨e, mem, place, good⟩
    obtain ⟨f, mem', step⟩ := of_reaches (holds_all.mp again e mem)
    rw [show t.mark + lap * (j + 1) = t.mark + lap + lap * j by rw [Nat.mul_succ]; omega,
      cast_add, cast_one]
    exact ⟨_, mem', place, good.lap step⟩

def fits (b : Board) (rounds : Nat) (p : Player) (a : Pattern) : Cond :=
  .ofBool ((a.path rounds).length = rounds ∧ ∀ step ∈ a.path rounds, step ∈ b.steps p)

/-- For the game of `rounds` rounds. -/
def checker (b : Board) (rounds : Nat) := mixedChecker (b.fits rounds)
  (fun x y => b.play (x.path rounds) (y.path rounds) rounds) (b.bounded rounds 0 0)

theorem exact (env : Nat → K) (b : Board) (rounds) : (b.checker rounds).Exact env
    (boardGame (vals env b.labels) (vals env b.chances) b.steps rounds)
    (readMixture env (·.path rounds)) :=
  mixed_exact (fun _ _ => holds_ofBool.trans decide_eq_true_iff) (fun _ _ => val_play ..)
    fun _ _ _ _ => of_bounded (k := 0) cast_zero.symm fun _ => rfl

/-- For the games of short + lap·k rounds, where the formula `laps` stands for k. -/
def lapChecker (b : Board) (short lap : Nat) (laps : Formula) := mixedChecker
  (fun p (a : Pattern) => .ofBool (∀ step ∈ a.start ++ a.tail ++ a.ending, step ∈ b.steps p))
  (fun _ _ => 0) fun p m v t => .and (.ofBool (0 < lap)) (b.bounded short lap laps p m v t)

theorem sound (env : Nat → K) (b : Board) (short lap) (laps : Formula) (k : Nat)
    (count : laps.val env = (k : K)) : (b.lapChecker short lap laps).Sound env
    (boardGame (vals env b.labels) (vals env b.chances) b.steps (short + lap * k))
    (readMixture env (·.path (short + lap * k))) := by
  intro p m v t ⟨own, pos, h⟩
  have pos := of_decide_eq_true (holds_ofBool.mp pos)
  have own := (holds_mixture (pure := (·.path (short + lap * k)))).mp own
  refine mixed_secures ⟨own.1, List.forall_mem_map.mpr fun e mem z => ?_⟩
    (of_bounded count (by omega) h)
  exact Pattern.allowed
    ((of_decide_eq_true (holds_ofBool.mp (holds_used.mp h.1 e mem z))).resolve_left (by omega))
    (of_decide_eq_true (holds_ofBool.mp (own.2 e mem z)))

end Board

theorem affine {e : Int} (a b : Int) (k : Nat) (h : e = a + b * k) : (e : K) = a + b * (k : K) := by
  rw [h, Lean.Grind.Ring.intCast_add, Lean.Grind.Ring.intCast_mul, Lean.Grind.Ring.intCast_natCast]

theorem laps_nonneg (k : Nat) : (0 : K) ≤ k := Lean.Grind.OrderedRing.natCast_nonneg
