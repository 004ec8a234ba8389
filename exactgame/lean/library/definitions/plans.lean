/-- All pure strategies: each way to pick one action, by its number, at every information set. -/
def plans : List Nat → List (List Nat)
  | [] => [[]]
  | n :: later => (List.range n).flatMap fun a => (plans later).map (a :: ·)

/-- A pure strategy as a behaviour strategy, whose probabilities are `no` and `yes`. -/
def surely {α} (no yes : α) (actions plan : List Nat) : List (List α) :=
  List.zipWith (fun n a => (List.range n).map fun b => if b = a then yes else no) actions plan

/-- The tree with mixtures of pure strategies, as a game without perfect recall needs. -/
def planGame (actions : Player → List Nat) (tree : Tree K) : Game K (List (K × List Nat)) :=
  mixedGame (fun p plan => plan ∈ plans (actions p))
    fun x y => tree.expected (surely 0 1 (actions .one) x) (surely 0 1 (actions .two) y)
