;; Conditionals, loops and threading. A definition is compiled on first use, so a function that a
;; macro calls while it expands must not itself be written with that macro.

(defn- syntax-error [message] (CompilerException. message {:type :compiler/syntax}))

(defmacro when
  "Evaluates body if test is true; otherwise gives nil."
  [test & body]
  (list 'if test (cons 'do body)))

(defmacro when-not
  "Evaluates body if test is false; otherwise gives nil."
  [test & body]
  (list 'if test nil (cons 'do body)))

(defmacro if-not
  "Like if, with the test reversed."
  ([test then] `(if-not ~test ~then nil))
  ([test then else] `(if (not ~test) ~then ~else)))

(defmacro cond
  "Takes tests and expressions in turn, and gives the expression of the first true test."
  [& clauses]
  (when clauses
    (when-not (next clauses)
      (throw (syntax-error "cond requires an even number of forms")))
    (list 'if (first clauses) (second clauses) (cons `cond (next (next clauses))))))

(defmacro and
  "The first false value, else the last; later forms are not evaluated."
  ([] true)
  ([x] x)
  ([x & more] `(let [value# ~x] (if value# (and ~@more) value#))))

(defmacro or
  "The first true value, else the last; later forms are not evaluated."
  ([] nil)
  ([x] x)
  ([x & more] `(let [value# ~x] (if value# value# (or ~@more)))))

(defn- one-binding [macro bindings]
  (if (if (vector? bindings) (= 2 (count bindings)) false)
    bindings
    (throw (syntax-error (str macro " requires a vector of exactly 2 forms for its binding")))))

(defmacro if-let
  "Evaluates then with the binding if its value is true, and otherwise else."
  ([bindings then] `(if-let ~bindings ~then nil))
  ([bindings then else]
   (let [[pattern test] (one-binding "if-let" bindings)]
     `(let [value# ~test] (if value# (let [~pattern value#] ~then) ~else)))))

(defmacro when-let
  "Evaluates body with the binding if its value is true."
  [bindings & body]
  `(if-let ~(one-binding "when-let" bindings) (do ~@body) nil))

(defmacro if-some
  "Evaluates then with the binding if its value is not nil, and otherwise else."
  ([bindings then] `(if-some ~bindings ~then nil))
  ([bindings then else]
   (let [[pattern test] (one-binding "if-some" bindings)]
     `(let [value# ~test] (if (nil? value#) ~else (let [~pattern value#] ~then))))))

(defmacro when-some
  "Evaluates body with the binding if its value is not nil."
  [bindings & body]
  `(if-some ~(one-binding "when-some" bindings) (do ~@body) nil))

(defmacro when-first
  "Evaluates body with the name bound to the first item of the collection, if it has one."
  [bindings & body]
  (let [[pattern coll] (one-binding "when-first" bindings)]
    `(when-let [items# (seq ~coll)] (let [~pattern (first items#)] ~@body))))

(defn- no-matching-clause [value]
  (throw (IllegalArgumentException. (str "No matching clause: " value))))

(defmacro case
  "Gives the expression after the unevaluated constant, or list of constants, that equals e. A last lone form is the
  default."
  [e & clauses]
  (let [value (gensym "case")
        expand (fn expand [clauses seen]
                 (cond
                   (nil? clauses) `(no-matching-clause ~value)
                   (nil? (next clauses)) (first clauses)
                   :else
                   (let [constants (if (seq? (first clauses)) (first clauses) [(first clauses)])
                         note (fn [seen constant]
                                (when (contains? seen constant)
                                  (throw (syntax-error (str "Duplicate case test constant: " constant))))
                                (conj seen constant))]
                     `(if (or ~@(map* (fn [c] `(= ~value ~(if (int? c) c (list 'quote c)))) constants))
                        ~(second clauses)
                        ~(expand (next (next clauses)) (reduce note seen constants))))))]
    `(let [~value ~e] ~(expand clauses #{}))))

(defmacro condp
  "Gives the expression of the first clause for which (pred test e) is true. A clause `test :>> f` gives (f
  that-result)."
  [pred e & clauses]
  (let [test (gensym "pred")
        value (gensym "value")
        expand (fn expand [[a b c :as clauses]]
                 (cond
                   (nil? clauses) `(no-matching-clause ~value)
                   (nil? (next clauses)) a
                   (= b :>>) `(if-let [found# (~test ~a ~value)] (~c found#) ~(expand (nthnext clauses 3)))
                   :else `(if (~test ~a ~value) ~b ~(expand (nthnext clauses 2)))))]
    `(let [~test ~pred ~value ~e] ~(expand clauses))))

(defmacro ->
  "Threads x through the forms as their first argument."
  [x & forms]
  (reduce (fn [x form] (if (seq? form) (placed-like form `(~(first form) ~x ~@(next form))) (list form x))) x forms))

(defmacro ->>
  "Threads x through the forms as their last argument."
  [x & forms]
  (reduce (fn [x form] (if (seq? form) (placed-like form `(~@form ~x)) (list form x))) x forms))

(defmacro as->
  "Binds name to e, then to each form in turn, and gives the last."
  [e name & forms]
  `(let [~name ~e ~@(interleave (repeat name) (butlast forms))]
     ~(if forms (last forms) name)))

(defn- thread-while-some [arrow e forms]
  (let [value (gensym)]
    `(as-> ~e ~value ~@(map (fn [form] `(if (nil? ~value) nil (~arrow ~value ~form))) forms))))

(defmacro some->
  "Like ->, stopping at the first nil."
  [e & forms]
  (thread-while-some `-> e forms))

(defmacro some->>
  "Like ->>, stopping at the first nil."
  [e & forms]
  (thread-while-some `->> e forms))

(defn- thread-where-true [arrow e clauses]
  (when (odd? (count clauses))
    (throw (syntax-error "cond-> and cond->> require a form after each test")))
  (let [value (gensym)]
    `(as-> ~e ~value ~@(map (fn [[test form]] `(if ~test (~arrow ~value ~form) ~value)) (partition 2 clauses)))))

(defmacro cond->
  "Like ->, through only those forms whose test is true."
  [e & clauses]
  (thread-where-true `-> e clauses))

(defmacro cond->>
  "Like ->>, through only those forms whose test is true."
  [e & clauses]
  (thread-where-true `->> e clauses))

(defmacro doto
  "Calls each form with x as its first argument, and gives x."
  [x & forms]
  (let [value (gensym)]
    `(let [~value ~x] ~@(map (fn [form] `(-> ~value ~form)) forms) ~value)))

(defmacro ..
  "Calls a chain of methods, each on the result of the one before."
  [x & calls]
  (reduce (fn [x call] (list '. x call)) x calls))

(defmacro while
  "Evaluates body again and again while test is true."
  [test & body]
  `(loop [] (when ~test ~@body (recur))))

(defmacro dotimes
  "Evaluates body with the name bound to each integer from 0 up to n."
  [bindings & body]
  (let [[i n] (one-binding "dotimes" bindings)]
    `(let [n# (long ~n)]
       (loop [~i 0] (when (< ~i n#) ~@body (recur (inc ~i)))))))

;; Each group is a pattern, a collection, and the modifiers that follow them.
(defn- binding-groups [macro bindings]
  (when-not (and (vector? bindings) (even? (count bindings)) (not (keyword? (first bindings))))
    (throw (syntax-error (str macro " requires a vector with an even number of forms for its bindings"))))
  (loop [groups [] forms (seq bindings)]
    (if-let [[left right] forms]
      (recur (if (keyword? left) (conj (pop groups) (conj (peek groups) [left right])) (conj groups [left right]))
             (next (next forms)))
      groups)))

(defn- with-modifiers [modifiers skip body]
  (if-let [[[kind form] & others] (seq modifiers)]
    (let [inner (with-modifiers others skip body)]
      (case kind
        :let `(let ~form ~inner)
        :when `(if ~form ~inner ~skip)
        :while `(when ~form ~inner)
        (throw (syntax-error (str "Invalid modifier " kind "; use :let, :when or :while")))))
    body))

(defmacro doseq
  "Evaluates body for its effects with each combination of bindings, as for does. Gives nil."
  [bindings & body]
  (reduce (fn [inner [pattern coll & modifiers]]
            (let [items (gensym "items")
                  again `(recur (next ~items))]
              `(loop [~items (seq ~coll)]
                 (when ~items
                   (let [~pattern (first ~items)]
                     ~(with-modifiers modifiers again `(do ~inner ~again)))))))
          (cons 'do body)
          (reverse (binding-groups "doseq" bindings))))

(defn- comprehension [[[pattern coll & modifiers] & inner] body]
  (if (or modifiers inner)
    (let [items (gensym "items")
          walk (gensym "walk")
          later `(~walk (rest ~items))]
      `((fn ~walk [~items]
          (lazy-seq
           (when-let [~items (seq ~items)]
             (let [~pattern (first ~items)]
               ~(with-modifiers modifiers later
                  (if inner `(concat ~(comprehension inner body) ~later) `(cons ~body ~later)))))))
        ~coll))
    `(map* (fn [~pattern] ~body) ~coll)))

(defmacro for
  "A lazy sequence of body for each combination of bindings, which may be followed by :let, :when and :while."
  [bindings body]
  (comprehension (binding-groups "for" bindings) body))

(defmacro letfn
  "Binds functions that can call each other: (letfn [(name [params] body) ...] body)."
  [functions & body]
  `(letfn* ~(vec (mapcat (fn [function] [(first function) (cons `fn function)]) functions)) ~@body))

(defmacro comment
  "Ignores body, and gives nil."
  [& body]
  nil)

(defmacro declare
  "Defines the names without values, so that code can mention them before their definitions."
  [& names]
  `(do ~@(map (fn [name] (list 'def name)) names)))

(defmacro defonce
  "Like def, unless the name has a value already."
  [name value]
  `(when-not (bound? (def ~name)) (def ~name ~value)))

(def ^:dynamic *assert* "Whether assert, :pre and :post are compiled." true)

(defmacro assert
  "Throws AssertionError unless x is true."
  ([x] (when *assert* `(when-not ~x (throw (AssertionError. (str "Assert failed: " (pr-str '~x)))))))
  ([x message]
   (when *assert* `(when-not ~x (throw (AssertionError. (str "Assert failed: " ~message "\n" (pr-str '~x))))))))

(defmacro time
  "Gives the value of e, and prints how long it took."
  [e]
  `(let [start# (System/nanoTime) value# ~e]
     (prn (str "Elapsed time: " (/ (- (System/nanoTime) start#) 1e6) " msecs"))
     value#))

(defmacro with-open
  "Like let, and calls .close on each value afterwards."
  [bindings & body]
  (if-let [[name value & others] (seq bindings)]
    `(let [~name ~value] (try (with-open ~(vec others) ~@body) (finally (.close ~name))))
    `(do ~@body)))

(defn macroexpand
  "Expands the form until it is no macro call. Its parts are left as they are."
  [form]
  (let [expanded (macroexpand-1 form)]
    (if (identical? expanded form) form (recur expanded))))

(defn destructure
  "The bindings with their patterns replaced by plain names."
  [bindings]
  (second (macroexpand-1 (list `let bindings))))

(defn ex-info
  "An exception that carries a map of data, and perhaps a cause."
  ([message data] (ex-info message data nil))
  ([message data cause]
   (when-not (map? data)
     (throw (IllegalArgumentException. "The data of ex-info must be a map")))
   (ExceptionInfo. message data cause)))

(defn Throwable->map
  "The exception and its causes as data, under :cause, :data and :via."
  [e]
  (let [chain (take-while some? (iterate ex-cause e))
        with-data (fn [m e] (cond-> m (ex-data e) (assoc :data (ex-data e))))]
    (with-data {:via (mapv #(with-data {:type (symbol (pr-str (class %))) :message (ex-message %)} %) chain)
                :trace []
                :cause (ex-message (last chain))}
      (last chain))))
