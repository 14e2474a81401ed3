(do (defprotocol Shape "Doc" (area [s]) (scale [s] [s k] "Scales")) (defrecord Sq [w] Shape (area [_] (* w w)) (scale [s] (scale s 2)) (scale [_ k] (->Sq (* w k)))) [(area (scale (->Sq 2))) (scale (Sq. 1) 3) (.area (Sq. 2)) (.w (Sq. 5)) (satisfies? Shape 1) (extends? Shape Sq)])
;=> [16 #user.Sq{:w 3} 4 5 false true]
(do (defrecord R [a b]) (let [r (map->R {:b 2 :c 3})] [r (assoc r :a 1) (dissoc r :a) (dissoc r :c) (= (->R 1 2) (R. 1 2)) (= (->R 1 2) {:a 1 :b 2}) (record? r) (into {} r) (type r) (keys r)]))
;=> [#user.R{:a nil, :b 2, :c 3} #user.R{:a 1, :b 2, :c 3} {:b 2, :c 3} #user.R{:a nil, :b 2} true false true {:a nil, :b 2, :c 3} user.R (:a :b :c)]
(do (defprotocol Show (show [x])) (extend-protocol Show nil (show [_] "nil") String (show [s] s) Number (show [n] "num") clojure.lang.IPersistentVector (show [v] (mapv show v)) Object (show [_] "?")) (show [nil "a" 1.5 :k]))
;=> ["nil" "a" "num" "?"]
(do (defprotocol P1 (f1 [x])) (try (f1 1) (catch IllegalArgumentException e (ex-message e))))
;=> "No implementation of method: :f1 of protocol: #'user/P1 found for class: java.lang.Long"
(do (defprotocol Counter (bump [c])) (deftype C [^:volatile-mutable n] Counter (bump [_] (set! n (inc n))) Object (toString [_] (str "C" n))) (let [c (C. 0)] (bump c) [(bump c) (str c)]))
;=> [2 "C2"]
(do (defprotocol Down (down [x n])) (let [base 10] (down (reify Down (down [_ n] (if (pos? n) (recur (dec n)) base))) 3)))
;=> 10
(do (deftype Box [v] clojure.lang.IDeref (deref [_] v) clojure.lang.IFn (invoke [_ x] (+ v x)) clojure.lang.Counted (count [_] 1) clojure.lang.ILookup (valAt [_ k] k)) [@(Box. 1) ((Box. 1) 2) (count (Box. 1)) (:k (Box. 1)) (.-v (Box. 4))])
;=> [1 3 1 :k 4]
(do (defmulti m1 :kind) (defmethod m1 :a [_] 1) (defmethod m1 :default [_] 0) [(m1 {:kind :a}) (m1 {}) (do (remove-method m1 :a) (m1 {:kind :a})) (keys (methods m1))])
;=> [1 0 0 (:default)]
(do (derive ::dog ::animal) (derive ::pup ::dog) (defmulti m2 (fn [a b] [a b])) (defmethod m2 [::animal ::animal] [_ _] :any) (defmethod m2 [::dog ::animal] [_ _] :dog) [(m2 ::pup ::dog) (m2 ::animal ::dog) (isa? ::pup ::animal) (parents ::pup) (count (descendants ::animal))])
;=> [:dog :any true #{:user/dog} 2]
(do (derive ::x ::p) (derive ::x ::q) (defmulti m3 identity) (defmethod m3 ::p [_] :p) (defmethod m3 ::q [_] :q) [(try (m3 ::x) (catch IllegalArgumentException _ :ambiguous)) (do (prefer-method m3 ::q ::p) (m3 ::x))])
;=> [:ambiguous :q]
(do (defmulti m4 class) (defmethod m4 Number [_] :n) (defmethod m4 String [_] :s) (defmethod m4 nil [_] :nil) (map m4 [1 1.5 "a" nil]))
;=> (:n :n :s :nil)
(do (defmulti m5 identity) (try (m5 :k) (catch IllegalArgumentException e (ex-message e))))
;=> "No method in multimethod 'm5' for dispatch value: :k"
(let [h (-> (make-hierarchy) (derive :a :b) (derive :b :c))] [(isa? h :a :c) (isa? (underive h :b :c) :a :c) (count (ancestors h :a))])
;=> [true false 2]
(do (defrecord Money [n]) (defmethod print-method Money [m w] (.write w (str "$" (:n m)))) (pr-str [(->Money 3)]))
;=> "[$3]"
[(class 1) (class "a") (type 1.5) (class []) (class {}) (class :a) (class nil) (instance? Number 1/2) (.getSimpleName (class 1N)) (type ^{:type :t} [])]
;=> [java.lang.Long java.lang.String java.lang.Double clojure.lang.PersistentVector clojure.lang.PersistentArrayMap clojure.lang.Keyword nil true "BigInt" :t]
