;; Lazy sequences and transducers. Syntax-quote expands into concat, so that uses no macro.

(defn concat "A lazy sequence of the items of each collection in turn." [& colls] (concat* colls))

(defmacro lazy-seq
  "A sequence whose body is evaluated when it is first needed, and only once."
  [& body]
  (list `lazy-seq* (cons 'fn* (cons [] body))))

(defmacro lazy-cat
  "Like concat, and each argument is evaluated only when it is reached."
  [& colls]
  `(concat ~@(map #(list `lazy-seq %) colls)))

(defn list*
  "A sequence of the arguments, the last of which is a sequence of further items."
  ([items] (seq items))
  ([x & more] (cons x (apply list* more))))

(defn ffirst "(first (first coll))" [coll] (first (first coll)))
(defn nfirst "(next (first coll))" [coll] (next (first coll)))
(defn fnext "(first (next coll))" [coll] (first (next coll)))
(defn nnext "(next (next coll))" [coll] (next (next coll)))
(defn nthnext "The items after the first n, or nil." [coll n] (seq (nthrest coll n)))
(defn butlast "All items but the last, or nil." [coll] (when (seq coll) (seq (pop (vec coll)))))
(defn reverse "A list of the items in reverse order." [coll] (into* () coll))
(defn not-empty "coll, or nil if it is empty." [coll] (when (seq coll) coll))

(defn ensure-reduced "x, wrapped by reduced unless it is already." [x] (if (reduced? x) x (reduced x)))
(defn unreduced "x, unwrapped if it came from reduced." [x] (if (reduced? x) @x x))

(defn completing
  "f as a reducing function, with finish (identity by default) for its last step."
  ([f] (completing f identity))
  ([f finish] (fn ([] (f)) ([result] (finish result)) ([result x] (f result x)))))

;; A transducer that passes the start and the end through to rf.
(defmacro ^:private with-step [[rf result x] state step]
  `(fn [~rf] (let ~state (fn ([] (~rf)) ([~result] (~rf ~result)) ([~result ~x] ~step)))))

(defn transduce
  "Reduces coll with (xform f), and completes the result."
  ([xform f coll] (transduce xform f (f) coll))
  ([xform f init coll] (let [rf (xform f)] (rf (reduce rf init coll)))))

(defn- in-step [f colls]
  (lazy-seq
   (let [seqs (vec (map* seq colls))]
     (when (every? identity seqs)
       (cons (apply f (map* first seqs)) (in-step f (map* rest seqs)))))))

(defn map
  "A lazy sequence of f of each item, or of the items of several collections in step. Without one, a transducer."
  ([f coll] (map* f coll))
  ([f] (fn [rf]
         (fn ([result x] (rf result (f x))) ([] (rf)) ([result] (rf result))
           ([result x & more] (rf result (apply f x more))))))
  ([f a b] (lazy-seq (let [a (seq a) b (seq b)]
                       (if (and a b) (cons (f (first a) (first b)) (map f (rest a) (rest b)))))))
  ([f a b & colls] (in-step f (list* a b colls))))

(defn filter
  "A lazy sequence of the items for which pred is true. Without coll, a transducer."
  ([pred coll] (filter* pred coll))
  ([pred] (with-step [rf result x] [] (if (pred x) (rf result x) result))))

(defn remove
  "A lazy sequence of the items for which pred is false. Without coll, a transducer."
  ([pred coll] (filter* #(not (pred %)) coll))
  ([pred] (filter #(not (pred %)))))

(defn keep
  "A lazy sequence of the results of f that are not nil. Without coll, a transducer."
  ([f coll] (filter* some? (map* f coll)))
  ([f] (comp (map f) (filter some?))))

(defn- with-index [f]
  (let [index (volatile! -1)]
    (fn [x] (f (vreset! index (inc @index)) x))))

(defn map-indexed
  "A lazy sequence of (f index item). Without coll, a transducer."
  ([f coll] (map* (with-index f) coll))
  ([f] (fn [rf] ((map (with-index f)) rf))))

(defn keep-indexed
  "A lazy sequence of the results of (f index item) that are not nil. Without coll, a transducer."
  ([f coll] (keep (with-index f) coll))
  ([f] (comp (map-indexed f) (filter some?))))

(defn cat
  "A transducer that passes on the items of each collection that it is given."
  [rf]
  (let [keeping-reduced (fn [result x] (let [result (rf result x)] (if (reduced? result) (reduced result) result)))]
    (fn ([] (rf)) ([result] (rf result)) ([result coll] (reduce keeping-reduced result coll)))))

(defn mapcat
  "The concatenation of the collections that map gives. Without a collection, a transducer."
  ([f coll] (concat* (map* f coll)))
  ([f] (comp (map f) cat))
  ([f coll & colls] (concat* (apply map f coll colls))))

(defn take
  "A lazy sequence of the first n items. Without coll, a transducer."
  ([n coll] (take* n coll))
  ([n] (with-step [rf result x] [left (volatile! n)]
         (let [result (if (pos? @left) (rf result x) result)]
           (if (pos? (vswap! left dec)) result (ensure-reduced result))))))

(defn take-while
  "A lazy sequence of the items before the first for which pred is false. Without coll, a transducer."
  ([pred coll] (lazy-seq (when-let [s (seq coll)]
                           (when (pred (first s)) (cons (first s) (take-while pred (rest s)))))))
  ([pred] (with-step [rf result x] [] (if (pred x) (rf result x) (reduced result)))))

(defn take-nth
  "A lazy sequence of every nth item. Without coll, a transducer."
  ([n coll] (lazy-seq (when-let [s (seq coll)] (cons (first s) (take-nth n (drop n s))))))
  ([n] (with-step [rf result x] [index (volatile! -1)] (if (zero? (rem (vswap! index inc) n)) (rf result x) result))))

(defn take-last
  "The last n items, or nil."
  [n coll]
  (loop [s (seq coll) lead (nthnext coll n)]
    (if lead (recur (next s) (next lead)) s)))

(defn drop
  "A lazy sequence of the items after the first n. Without coll, a transducer."
  ([n coll] (lazy-seq (if (> n 256)
                        ;; In stages, since each holds on to the items that it passes.
                        (some->> (nthnext coll 256) (drop (- n 256)))
                        (nthrest coll n))))
  ([n] (with-step [rf result x] [left (volatile! n)] (if (pos? @left) (do (vswap! left dec) result) (rf result x)))))

(defn drop-while
  "A lazy sequence of the items from the first for which pred is false. Without coll, a transducer."
  ([pred coll] (lazy-seq (when-let [s (seq coll)] (if (pred (first s)) (drop-while pred (rest s)) s))))
  ([pred] (with-step [rf result x] [dropping (volatile! true)]
            (if (and @dropping (vreset! dropping (pred x))) result (rf result x)))))

(defn drop-last
  "A lazy sequence of all but the last n items, or the last one."
  ([coll] (drop-last 1 coll))
  ([n coll] (map (fn [x _] x) coll (drop n coll))))

(defn split-at "[(take n coll) (drop n coll)]" [n coll] [(take n coll) (drop n coll)])
(defn splitv-at "Like split-at, with the first part as a vector." [n coll] [(vec (take n coll)) (drop n coll)])

(defn split-with
  "[(take-while pred coll) (drop-while pred coll)]"
  [pred coll]
  [(take-while pred coll) (drop-while pred coll)])

(defn- counting [start end step]
  (lazy-seq (when (cond (pos? step) (< start end) (neg? step) (> start end) :else (not (== start end)))
              (cons start (counting (+' start step) end step)))))

(defn range
  "The numbers from start (0) up to but not including end (none), by step (1)."
  ([end] (range 0 end 1))
  ([start end] (range start end 1))
  ([start end step] (or (range* start end step) (seq (counting start end step)) ()))
  ([] (range*)))

(defn repeatedly
  "A lazy sequence of calls of f, n of them or for ever."
  ([f] (lazy-seq (cons (f) (repeatedly f))))
  ([n f] (take n (repeatedly f))))

(defn cycle
  "A lazy sequence of the items of coll, over and over."
  [coll]
  (if (seq coll) (concat* (repeat coll)) ()))

(defn interleave
  "A lazy sequence of the first item of each collection, then the second, until one ends."
  ([] ())
  ([coll] (lazy-seq coll))
  ([coll & colls] (concat* (apply map list coll colls))))

(defn interpose
  "A lazy sequence of the items with separator between them. Without coll, a transducer."
  ([separator coll] (drop 1 (mapcat #(list separator %) coll)))
  ([separator] (comp (mapcat #(list separator %)) (drop 1))))

(defn partition
  "A lazy sequence of lists of n items, starting step (n) apart. A short last one is dropped, or filled from pad."
  ([n coll] (partition n n coll))
  ([n step coll] (take-while #(== n (count %)) (partition-all n step coll)))
  ([n step pad coll]
   (lazy-seq (when-let [s (seq coll)]
               (let [part (take n s)]
                 (if (== n (count part))
                   (cons part (partition n step pad (nthrest s step)))
                   (list (take n (concat part pad)))))))))

;; A transducer that gathers items into vectors; `add` gives the next state of the group.
(defn- gathering [rf add]
  (let [group (volatile! [])]
    (fn ([] (rf))
      ([result] (let [items @group]
                  (vreset! group [])
                  (rf (if (empty? items) result (unreduced (rf result items))))))
      ([result x] (let [[full started] (add @group x)
                        _ (vreset! group [])
                        result (if full (rf result full) result)]
                    (when-not (reduced? result) (vreset! group started))
                    result)))))

(defn partition-all
  "Like partition, keeping short lists at the end. Without coll, a transducer."
  ([n coll] (partition-all n n coll))
  ([n step coll] (lazy-seq (when-let [s (seq coll)] (cons (doall (take n s)) (partition-all n step (drop step s))))))
  ([n] (fn [rf]
         (gathering rf (fn [group x] (if (== n (inc (count group))) [(conj group x) []] [nil (conj group x)]))))))

(defn partitionv "Like partition, with vectors." [n & args] (map vec (apply partition n args)))

(defn partitionv-all
  "Like partition-all, with vectors."
  ([n] (partition-all n))
  ([n & args] (map vec (apply partition-all n args))))

(defn partition-by
  "A lazy sequence of the runs of items for which f gives the same value. Without coll, a transducer."
  ([f coll] (lazy-seq (when-let [s (seq coll)]
                        (let [value (f (first s))
                              run (cons (first s) (take-while #(= value (f %)) (rest s)))]
                          (cons run (partition-by f (lazy-seq (nthrest s (count run)))))))))
  ([f] (fn [rf]
         (let [previous (volatile! nil)]
           (gathering rf (fn [group x]
                           (let [same? (= @previous (vreset! previous (f x)))]
                             (if (or same? (empty? group)) [nil (conj group x)] [group [x]]))))))))

(defn- first-sighting []
  (let [seen (transient #{})]
    (fn [x] (when-not (contains? seen x) (conj! seen x)))))

(defn distinct
  "A lazy sequence of the items without repeats. Without coll, a transducer."
  ([coll] (filter* (first-sighting) coll))
  ([] (fn [rf] ((filter (first-sighting)) rf))))

(defn- differing []
  (let [previous (volatile! ::none)]
    (fn [x] (not= @previous (vreset! previous x)))))

(defn dedupe
  "A lazy sequence of the items without consecutive repeats. Without coll, a transducer."
  ([coll] (filter* (differing) coll))
  ([] (fn [rf] ((filter (differing)) rf))))

(defn random-sample
  "The items, each kept with the given probability. Without coll, a transducer."
  ([probability coll] (filter (fn [_] (< (rand) probability)) coll))
  ([probability] (filter (fn [_] (< (rand) probability)))))

(defn replace
  "The items, with those that are keys of smap replaced by their values. Without coll, a transducer."
  ([smap] (map #(get smap % %)))
  ([smap coll] ((if (vector? coll) mapv map) #(get smap % %) coll)))

(defn halt-when
  "A transducer that ends at the first input for which pred is true, giving it or (finish result input)."
  ([pred] (halt-when pred nil))
  ([pred finish]
   (fn [rf]
     (fn ([] (rf))
       ([result] (if (and (map? result) (contains? result ::halt)) (::halt result) (rf result)))
       ([result x] (if (pred x) (reduced {::halt (if finish (finish (rf result) x) x)}) (rf result x)))))))

;; `feed` gives rf the next input, and rf gathers what comes out in a vector.
(defn- transformed [rf feed inputs]
  (lazy-seq
   (if-let [s (seq inputs)]
     (let [outputs (feed rf (first s))]
       (if (reduced? outputs)
         (rf @outputs)
         (concat outputs (transformed rf feed (rest s)))))
     (rf []))))

(defn sequence
  "coll as a sequence, or a lazy sequence of what the transducer makes of the collections."
  ([coll] (if (seq? coll) coll (or (seq coll) ())))
  ([xform coll] (transformed (xform conj) (fn [rf x] (rf [] x)) coll))
  ([xform coll & colls] (transformed (xform conj) (fn [rf xs] (apply rf [] xs)) (apply map list coll colls))))

(def ^:private Eduction (make-class "clojure.core.Eduction" [Sequential IReduceInit] []))

(defn eduction
  "The last argument seen through the transducers before it, which run again on each use."
  [& xforms-and-coll]
  (let [xform (apply comp (butlast xforms-and-coll))
        coll (last xforms-and-coll)]
    (reify* Eduction {:seq (fn [_] (sequence xform coll))
                      :reduce (fn [_ f init] (transduce xform (completing f) init coll))})))

(defn reductions
  "A lazy sequence of the values that reduce goes through."
  ([f coll] (lazy-seq (if-let [s (seq coll)] (reductions f (first s) (rest s)) (list (f)))))
  ([f init coll]
   (if (reduced? init)
     (list @init)
     (cons init (lazy-seq (when-let [s (seq coll)] (reductions f (f init (first s)) (rest s))))))))

(defn iteration
  "The values of (step k), from k = initk. Options: :somef, :vf, :kf and :initk."
  [step & {:keys [somef vf kf initk] :or {somef some? vf identity kf identity}}]
  ((fn from [k]
     (lazy-seq (let [result (step k)]
                 (when (somef result)
                   (cons (vf result) (when-some [k (kf result)] (from k)))))))
   initk))

(defn tree-seq
  "A lazy sequence of the nodes of a tree, depth first."
  [branch? children root]
  ((fn walk [stack]
     (lazy-seq (when (seq stack)
                 (if-let [[node :as nodes] (seq (peek stack))]
                   (let [later (conj (pop stack) (rest nodes))]
                     (cons node (lazy-seq (walk (if (branch? node) (conj later (children node)) later)))))
                   (walk (pop stack))))))
   (list (list root))))

(defn flatten
  "A lazy sequence of the items of nested sequential collections."
  [x]
  (remove sequential? (rest (tree-seq sequential? seq x))))

(defn dorun
  "Realises the sequence, or its first n items, for the effects. Gives nil."
  ([coll] (count (seq coll)) nil)
  ([n coll] (nthnext coll n) nil))

(defn doall
  "Realises the sequence, or its first n items, and gives it."
  ([coll] (dorun coll) coll)
  ([n coll] (dorun n coll) coll))

(defn run! "Calls f on each item for its effects. Gives nil." [f coll] (reduce (fn [_ x] (f x)) nil coll) nil)

(defn every?
  "Whether pred is true for all the items."
  [pred coll]
  (if-let [s (seq coll)] (if (pred (first s)) (recur pred (rest s)) false) true))

(defn some
  "The first true value that pred gives for an item, or nil."
  [pred coll]
  (when-let [s (seq coll)] (or (pred (first s)) (recur pred (rest s)))))

(defn not-every? "Whether pred is false for some item." [pred coll] (not (every? pred coll)))
(defn not-any? "Whether pred is false for all the items." [pred coll] (not (some pred coll)))

(defn bounded-count
  "The count of coll, but at most n if counting would take time."
  [n coll]
  (count (if (counted? coll) coll (take n coll))))
