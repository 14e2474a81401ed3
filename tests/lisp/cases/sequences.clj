[(partition 2 [1 2 3]) (partition 2 1 [1 2 3]) (partition 3 3 [:p] [1 2 3 4]) (partition-all 2 [1 2 3]) (partition-by odd? [1 3 2 5])]
;=> [((1 2)) ((1 2) (2 3)) ((1 2 3) (4 :p)) ((1 2) (3)) ((1 3) (2) (5))]
[(take-nth 2 (range 6)) (take-last 2 [1 2 3]) (take-last 0 [1]) (drop-last [1 2]) (butlast [1]) (split-with neg? [-1 2 -3])]
;=> [(0 2 4) (2 3) nil (1) nil [(-1) (2 -3)]]
[(interleave [1 2 3] [:a :b]) (interpose 0 []) (interpose 0 [1 2]) (flatten [1 [2 [3 nil]] {:a 1}]) (flatten 5)]
;=> [(1 :a 2 :b) () (1 0 2) (1 2 3 nil {:a 1}) ()]
[(range 0 1 0.25) (range 3 0 -1) (range 0) (range 1/2 2) (take 2 (range 0 1 0)) (range 2.5)]
;=> [(0 0.25 0.5 0.75) (3 2 1) () (1/2 3/2) (0 0) (0 1 2)]
[(reductions + [1 2 3]) (reductions + []) (reductions conj [] [1 2]) (reductions (fn [a x] (if (> x 1) (reduced a) x)) 0 [1 2 3])]
;=> [(1 3 6) (0) ([] [1] [1 2]) (0 1 1)]
[(take 5 (cycle [1 2])) (cycle []) (repeat 2 :a) (repeat -1 :a) (take 3 (iterate #(* 2 %) 1))]
;=> [(1 2 1 2 1) () (:a :a) () (1 2 4)]
[(map + [1 2] [3 4] [5 6 7]) (mapcat list [1 2] [3 4]) (map-indexed vector "ab") (keep-indexed #(when (odd? %1) %2) [:a :b]) (keep identity [false nil])]
;=> [(9 12) (1 3 2 4) ([0 \a] [1 \b]) (:b) (false)]
[(sort > [1 3 2]) (sort-by - [1 3 2]) (sort-by count > ["a" "ccc" "bb"]) (sort [[2 1] [1 5] [1]]) (sort [:b :a/z nil])]
;=> [(3 2 1) (3 2 1) ("ccc" "bb" "a") ([1] [1 5] [2 1]) (nil :b :a/z)]
[(max-key count "a" "bb" "cc") (min-key count "a" "b") (apply max-key val {:a 1 :b 2})]
;=> ["cc" "b" [:b 2]]
[(distinct? 1 2 1) (some #{2} [1 2]) (every? odd? []) (not-any? odd? [2]) (not-every? odd? [1 2])]
;=> [false 2 true true true]
(tree-seq vector? seq [1 [2 [3]] 4])
;=> ([1 [2 [3]] 4] 1 [2 [3]] 2 [3] 3 4)
(do (def fibs (lazy-cat [0 1] (map + fibs (rest fibs)))) (take 8 fibs))
;=> (0 1 1 2 3 5 8 13)
(let [n (atom 0)] (first (map (fn [x] (swap! n inc)) (range 100))) @n)
;=> 32
(let [n (atom 0)] (first (map (fn [x] (swap! n inc)) (iterate inc 0))) @n)
;=> 1
(let [n (atom 0)] (first (map (fn [x] (swap! n inc)) (repeat 50 0))) @n)
;=> 1
(let [n (atom 0)] (first (map (fn [x] (swap! n inc)) '(1 2 3))) @n)
;=> 1
(let [n (atom 0)] (first (for [x (range 100)] (swap! n inc))) @n)
;=> 32
(let [s (map inc [1])] [(realized? s) (first s) (realized? s)])
;=> [false 2 true]
(count (reduce #(concat %1 [%2]) [] (range 500)))
;=> 500
[(list* 1 2 [3]) (list* []) (cons 1 nil) (conj nil 1) (conj (range 2) 9) (nthrest [1 2] 0) (nthnext [1] 1) (rest nil)]
;=> [(1 2 3) nil (1) (1) (9 0 1) [1 2] nil ()]
[(replace {1 :a} [1 2]) (replace [:x :y] '(0 1)) (rseq [1 2]) (rseq []) (reverse nil) (zipmap [:a :b] (range))]
;=> [[:a 2] (:x :y) (2 1) nil () {:a 0, :b 1}]
(into [] (comp (map inc) (filter odd?) (drop 1) (take 3) (interpose :x)) (range))
;=> [3 :x 5 :x 7]
[(into [] (partition-all 2) (range 5)) (into [] (partition-by odd?) [1 1 2 3]) (into [] (comp (partition-all 2) (take 1)) (range 5))]
;=> [[[0 1] [2 3] [4]] [[1 1] [2] [3]] [[0 1]]]
[(into [] (dedupe) [1 1 nil nil 2]) (into [] (distinct) [1 2 1]) (into [] cat [[1] [2 3]]) (into [] (comp cat (take 2)) [[1] [2 3] [4]])]
;=> [[1 nil 2] [1 2] [1 2 3] [1 2]]
[(into [] (take-nth 2) (range 5)) (into [] (drop-while neg?) [-1 1 -1]) (into [] (take-while neg?) [-1 1 -1]) (into [] (keep-indexed #(when (pos? %1) %2)) "ab")]
;=> [[0 2 4] [1 -1] [-1] [\b]]
[(into {} (map (juxt identity inc)) [1]) (into () (map inc) [1 2]) (into [] (take 0) (range)) (into [] (replace {1 2}) [1 3])]
;=> [{1 2} (3 2) [] [2 3]]
[(transduce (halt-when neg?) conj [1 -2 3]) (transduce (map inc) + 10 [1]) (take 2 (sequence (mapcat range) (range))) (sequence (map inc) [])]
;=> [-2 12 (0 0) ()]
(let [e (eduction (map inc) (filter even?) (range 5))] [e (reduce + 0 e) (vec e) (first e)])
;=> [(2 4) 6 [2 4] 2]
(vec (iteration (fn [k] (when (< k 3) k)) :initk 0 :kf inc))
;=> [0 1 2]
[(reduce + (range 100000)) (reduce + []) (reduce (fn [a x] (reduced x)) 0 (range)) (reduce-kv (fn [a i x] (+ a (* i x))) 0 [5 6 7])]
;=> [4999950000 0 0 20]
[((comp) 1) ((comp str inc +) 1 2) ((partial + 1 2 3) 4) ((juxt + - *) 2 3) ((fnil + 1 2) nil nil 3) ((complement =) 1 2)]
;=> [1 "4" 10 [5 -1 6] 6 true]
[((some-fn :a :b) {:b 1}) ((some-fn odd?) 2) ((some-fn :a) {}) ((every-pred odd? pos?) 1 3) (apply + 1 [2]) (apply (fn [a & r] a) (range))]
;=> [1 false nil true 3 0]
(let [n (atom 0) f (memoize (fn [x] (swap! n inc) nil))] (f 1) (f 1) @n)
;=> 1
(nth [1] 1)
;=> error
(first 1)
;=> error
