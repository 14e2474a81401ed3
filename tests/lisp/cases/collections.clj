[(assoc-in {} [:a :b] 1) (update-in {:a [1]} [:a 0] + 2) (get-in {:a nil} [:a] 1) (update {} :a conj 1) (assoc [1] 1 2)]
;=> [{:a {:b 1}} {:a [3]} nil {:a (1)} [1 2]]
[(merge) (merge nil {:a 1} nil {:b 2}) (merge-with + {:a 1} {:a 2 :b 3}) (select-keys {:a 1 :b nil} [:b :c]) (select-keys [5 6] [1])]
;=> [nil {:a 1, :b 2} {:a 3, :b 3} {:b nil} {1 6}]
[(update-vals {:a 1} inc) (update-keys {:a 1} name) (group-by odd? [1 2 3]) (frequencies "aab") (find {:a 1} :a)]
;=> [{:a 2} {"a" 1} {true [1 3], false [2]} {\a 2, \b 1} [:a 1]]
[(keys {}) (vals {:a 1}) (dissoc {:a 1 :b 2} :a :c) (conj {:a 1} [:b 2] {:c 3}) (empty {:a 1}) (contains? [1] 1)]
;=> [nil (1) {:b 2} {:a 1, :b 2, :c 3} {} false]
(let [v (vec (range 2000))] [(nth (assoc v 1500 :x) 1500) (peek (pop v)) (subvec v 1998) (= v (range 2000)) (count (reduce (fn [v _] (pop v)) v (range 1990)))])
;=> [:x 1998 [1998 1999] true 10]
(let [m (zipmap (range 5000) (range))] [(count (reduce dissoc m (range 4990))) (m 4999) (= m (into {} (reverse m))) (reduce + (vals m))])
;=> [10 4999 true 12497500]
(let [s (sorted-set 1 3 5 7)] [(subseq s > 3) (subseq s >= 3 < 7) (rsubseq s < 5) (rsubseq s > 1 <= 5) (subseq s < 0) (rseq s) (disj s 3)])
;=> [(5 7) (3 5) (3 1) (5 3) () (7 5 3 1) #{1 5 7}]
[(sorted-map-by > 1 :a 2 :b) (subseq (sorted-map :a 1 :b 2) > :a) (first (sorted-map 2 1 1 2)) (into (sorted-set-by >) [1 2]) (subseq (sorted-set-by > 1 2 3) > 2)]
;=> [{2 :b, 1 :a} ([:b 2]) [1 2] #{2 1} (1)]
(let [q (into clojure.lang.PersistentQueue/EMPTY [1 2 3])] [(peek q) (seq (pop q)) (count q) (vec (conj (pop q) 4)) (empty? (pop (pop (pop q)))) (= q [1 2 3])])
;=> [1 (2 3) 3 [2 3 4] true true]
[(persistent! (pop! (conj! (transient [1]) 2))) (persistent! (dissoc! (assoc! (transient {}) :a 1 :b 2) :a)) (persistent! (disj! (transient #{1}) 1))]
;=> [[1] {:b 2} #{}]
[(= [1] '(1)) (= {1 2} (sorted-map 1 2)) (= #{1} #{1N}) (= (hash [1 2]) (hash '(1 2))) (get {[1] :v} '(1)) (compare "a" "c") (compare [1 2] [1 3])]
;=> [true true true true :v -2 -1]
[(meta (conj ^:a [] 1)) (meta (vary-meta 'a assoc :b 1)) (meta (into (with-meta {} {:m 1}) {:a 1})) (meta (with-meta (fn []) {:f 1}))]
;=> [{:a true} {:b 1} {:m 1} {:f 1}]
(let [a (long-array 3)] (aset a 1 5) [(vec a) (alength a) (areduce a i s 0 (+ s (aget a i))) (vec (amap a i r (inc (aget a i))))])
;=> [[0 5 0] 3 5 [1 6 1]]
[(coll? ()) (associative? []) (counted? (map inc [])) (sorted? (sorted-set)) (ifn? :a) (seqable? 1) (list? (cons 1 [])) (indexed? [])]
;=> [true true false true true false false true]
[(into (sorted-set) (clojure.set/union #{1} #{2 3})) (clojure.set/intersection #{1 2} #{2 3}) (clojure.set/difference #{1 2} #{2}) (clojure.set/subset? #{} #{1})]
;=> [#{1 2 3} #{2} #{1} true]
[(clojure.set/rename-keys {:a 1 :b 2} {:a :b :b :c}) (clojure.set/map-invert {:a 1}) (clojure.set/select odd? #{1 2}) (clojure.set/project #{{:a 1 :b 2}} [:a])]
;=> [{:b 1, :c 2} {1 :a} #{1} #{{:a 1}}]
[(clojure.set/join #{{:a 1 :b 2}} #{{:a 1 :c 3} {:a 2 :c 4}}) (clojure.set/join #{{:a 1}} #{{:b 1 :c 2}} {:a :b}) (clojure.set/index #{{:a 1 :b 2}} [:a])]
;=> [#{{:a 1, :b 2, :c 3}} #{{:a 1, :b 1, :c 2}} {{:a 1} #{{:a 1, :b 2}}}]
[(clojure.walk/postwalk #(if (number? %) (inc %) %) {:a [1 '(2 #{3})]}) (clojure.walk/keywordize-keys {"a" [{"b" 1}]}) (clojure.walk/stringify-keys {:a 1}) (clojure.walk/prewalk-replace {:a :b} [:a {:a :a}])]
;=> [{:a [2 (3 #{4})]} {:a [{:b 1}]} {"a" 1} [:b {:b :b}]]
(clojure.walk/macroexpand-all '(when a (when b c)))
;=> (if a (do (if b (do c))))
[(clojure.data/diff {:a 1 :b 2} {:a 1 :b 3 :c 4}) (clojure.data/diff [1 2] [1 3 4]) (clojure.data/diff #{1} #{1 2}) (clojure.data/diff 1 2)]
;=> [({:b 2} {:b 3, :c 4} {:a 1}) [[nil 2] [nil 3 4] [1]] [nil #{2} #{1}] [1 2 nil]]
[(clojure.edn/read-string "{:a [1 #{2}] :b #_x \\c}") (clojure.edn/read-string "") (clojure.edn/read-string {:readers {'t inc}} "#t 1")]
;=> [{:a [1 #{2}], :b \c} nil 2]
(let [a (atom 1 :validator pos?) seen (atom [])] (add-watch a :w (fn [_ _ o n] (swap! seen conj [o n]))) [(swap-vals! a inc) (reset-vals! a 5) (compare-and-set! a 5 6) (try (reset! a 0) (catch IllegalStateException _ :no)) @seen])
;=> [[1 2] [2 5] true :no [[1 2] [2 5] [5 6]]]
(let [d (delay 1) p (promise)] [(realized? d) @d (realized? d) (force 2) (deref p 1 :none) (do (deliver p 3) @p) @(future 4)])
;=> [false 1 true 2 :none 3 4]
(let [r (ref 1)] (try (dosync (alter r inc) (throw (Exception.))) (catch Exception _)) [@r (dosync (alter r + 5))])
;=> [1 6]
