(do (def level 1) (def heard (atom [])) (add-watch #'level :k (fn [k r old new] (swap! heard conj [k (= r #'level) old new]))) (def level 2) (alter-var-root #'level inc) (intern *ns* 'level 4) @heard)
;=> [[:k true 1 2] [:k true 2 3] [:k true 3 4]]
(do (reset! heard []) (with-redefs [level 9] level) (remove-watch #'level :k) (def level 5) @heard)
;=> [[:k true 4 9] [:k true 9 4]]
(do (def ^:dynamic *size* 1) (set-validator! #'*size* pos?) [(= pos? (get-validator #'*size*)) (try (alter-var-root #'*size* -) (catch IllegalStateException e :refused)) *size*])
;=> [true :refused 1]
(binding [*size* -1] *size*)
;=> error
(binding [*size* 2] (set! *size* -1))
;=> error
(set-validator! #'*size* neg?)
;=> error
(do (reset! heard []) (add-watch #'*size* :k (fn [_ _ old new] (swap! heard conj [old new]))) [(binding [*size* 10] (set! *size* 20) (alter-var-root #'*size* inc) *size*) *size* @heard])
;=> [20 2 [[1 2]]]
(do (declare later) (alter-var-root #'later (constantly 3)) later)
;=> 3
(add-watch [] :k identity)
;=> error
(let [m (re-matcher #"(\w)-(\w)(x)?" "a-b c-d")] (re-find m) [(nth m 0) (nth m 2) (nth m 3) (nth m 4 :none) (nth m -1 :none) (let [[_ left] m] left)])
;=> ["a-b" "b" nil :none :none "a"]
(let [m (re-matcher #"(\w)" "a")] (re-find m) (nth m 2))
;=> error
(nth (re-matcher #"(\w)" "a") 1)
;=> error
(let [m (re-matcher #"(?<n>\d+)(x)?" "é12 é345")] [(.groupCount m) (.find m) (.start m) (.end m) (.start m 2) (.find m) (.start m "n") (.end m 1) (.group m "n") (.find m)])
;=> [2 true 1 3 -1 true 5 8 "345" false]
(let [m (re-matcher #"\d" "é1 2")] [(.find m 2) (.group m) (re-find (.reset m)) (.lookingAt m) (.matches m) (.groupCount m)])
;=> [true "2" "1" false false 0]
(let [m (re-matcher #"\d" "1 2")] [(.lookingAt m) (re-groups m) (re-find m) (re-find m) (re-find m)])
;=> [true "1" "2" nil nil]
(let [m (re-matcher #"a*" "baa")] (doall (repeatedly 4 #(re-find m))))
;=> ("" "aa" "" nil)
(let [m (re-matcher #"a" "a")] (re-find m) (.group m "missing"))
;=> error
(re-matcher #"a" nil)
;=> error
(quot ##Inf 2)
;=> error
(rem ##NaN 2)
;=> error
(mod 7 ##NaN)
;=> error
(quot 1e308 1e-308)
;=> error
[(quot 7 ##Inf) (quot 7.5 2) (rem -7.5 2) (mod -7.5 2) (quot 1e30 1.0)]
;=> [0.0 3.0 -1.5 0.5 1.0E30]
[(min-key identity ##NaN 4) (min-key identity 4 ##NaN) (max-key identity ##NaN 4) (max-key identity 1 2 ##NaN) (min-key count "a" "b") (max-key count "a" "b" "c")]
;=> [4 ##NaN 4 2 "b" "c"]
[(unchecked-long ##Inf) (unchecked-long -1e30) (unchecked-long ##NaN) (unchecked-int 1e30) (unchecked-int 4294967297) (unchecked-byte 300.7) (unchecked-int 18446744073709551617N)]
;=> [9223372036854775807 -9223372036854775808 0 2147483647 1 44 1]
[(persistent! (assoc! (transient {}) :p 1 :q)) (persistent! (assoc! (transient [1 2]) 0 :a 1))]
;=> [{:p 1, :q nil} [:a nil]]
(dissoc! (transient #{1}) 1)
;=> error
(disj! (transient {:a 1}) :a)
;=> error
[(persistent! (disj! (transient #{1 2}) 1)) ((transient #{1}) 2 :none) ((transient {:a 1}) :b :none) (find (transient {:a 1}) :a)]
;=> [#{2} :none :none [:a 1]]
((transient [1]) 5)
;=> error
((transient [1]) :a)
;=> error
(let [t (transient [1])] (persistent! t) (for [f [count #(nth % 0) #(get % 0) #(conj! % 1) #(% 0)]] (try (f t) (catch IllegalAccessError e :closed))))
;=> (:closed :closed :closed :closed :closed)
(contains? "xyz" \x)
;=> error
(contains? (int-array [1]) :a)
;=> error
[(contains? "xyz" 1) (contains? "xyz" 3) (contains? "xyz" 1.5) (get "xyz" 1.5) (get "xyz" :a) (get "xyz" ##Inf) (get [1 2] 1.0) (get [1 2] 1N) (contains? [1] :a)]
;=> [true false true \y nil nil nil 2 false]
(find #{1} 1)
;=> error
(select-keys "ab" [0])
;=> error
(#{1} 2 :none)
;=> error
(shuffle "xyz")
;=> error
(shuffle {:a 1})
;=> error
(shuffle nil)
;=> error
[(shuffle #{1}) (shuffle []) (sort (shuffle (range 3)))]
;=> [[1] [] (0 1 2)]
(alength [1 2])
;=> error
[(alength (int-array 3)) (alength (.split "a b" " ")) (alength (.getBytes "é"  "UTF-8"))]
;=> [3 2 2]
(clojure.string/index-of "a1" 1)
;=> error
(do (require '[clojure.test :refer [is]]) (create-ns 'helper) (intern 'helper (with-meta 'thrown? {:macro true}) (fn [_ _ form] `(try ~form false (catch Exception e# true)))) nil)
;=> nil
(is (helper/thrown? (/ 3 0)))
;=> true
