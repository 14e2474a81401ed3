;; State. There is one thread, so futures and agents run at once, and a transaction only has to undo.

(defmacro vswap!
  "Sets a volatile to (f its-value args...), and gives that."
  [box f & args]
  `(let [box# ~box] (vreset! box# (~f @box# ~@args))))

(defn swap-vals! "Like swap!, giving [old new]." [atom f & args] [@atom (apply swap! atom f args)])
(defn reset-vals! "Like reset!, giving [old new]." [atom value] [@atom (reset! atom value)])

(defn compare-and-set!
  "Sets the atom to new only if it holds the very value old, and says whether it did."
  [atom old new]
  (and (identical? @atom old) (do (reset! atom new) true)))

(defn alter-meta!
  "Sets the metadata of a var or atom to (f its-metadata args...)."
  [ref f & args]
  (reset-meta! ref (apply f (meta ref) args)))

(defn alter-var-root
  "Sets a var's root to (f its-root args...), and gives that."
  [v f & args]
  (set-root! v (apply f (root-value v) args)))

(defn var-get "The value of a var." [v] @v)

(defn thread-bound?
  "Whether all the vars are bound by binding."
  [& vars]
  (every? #(contains? (get-thread-bindings) %) vars))

(defn- var-map [macro bindings]
  (when-not (and (vector? bindings) (even? (count bindings)))
    (throw (syntax-error (str macro " requires a vector with an even number of forms for its bindings"))))
  `(hash-map ~@(mapcat (fn [[name value]] [(list 'var name) value]) (partition 2 bindings))))

(defmacro with-bindings
  "Evaluates body with dynamic vars bound from a map of vars to values."
  [bindings & body]
  `(do (push-thread-bindings ~bindings) (try ~@body (finally (pop-thread-bindings)))))

(defmacro binding
  "Evaluates body with dynamic vars bound to other values."
  [bindings & body]
  `(with-bindings ~(var-map "binding" bindings) ~@body))

(defn with-bindings*
  "Calls f with dynamic vars bound from a map."
  [bindings f & args]
  (with-bindings bindings (apply f args)))

(defn bound-fn*
  "f, run under the bindings that are in force now."
  [f]
  (partial with-bindings* (get-thread-bindings) f))

(defmacro bound-fn "Like fn, run under the bindings that are in force now." [& tail] `(bound-fn* (fn ~@tail)))

(defn with-redefs-fn
  "Calls f with vars, dynamic or not, replaced from a map of vars to values."
  [replacements f]
  (push-redefinitions replacements)
  (try (f) (finally (pop-redefinitions replacements))))

(defmacro with-redefs
  "Evaluates body with vars, dynamic or not, replaced by other values."
  [bindings & body]
  `(with-redefs-fn ~(var-map "with-redefs" bindings) (fn [] ~@body)))

(defmacro with-local-vars
  "Like let, with each name bound to a place that var-get reads and var-set changes."
  [bindings & body]
  `(let ~(vec (mapcat (fn [[name value]] [name `(atom ~value)]) (partition 2 bindings))) ~@body))

(defn var-set
  "Sets the current binding of a dynamic var, or a place of with-local-vars."
  [v value]
  (if (var? v) (set-binding! v value) (reset! v value)))

(defn- delay* [thunk]
  (let [outcome (volatile! nil)]
    (reify* Delay {:isRealized (fn [_] (some? @outcome))
                   :deref (fn [_]
                            (let [[value e] (or @outcome (vreset! outcome (try [(thunk)] (catch Throwable e [nil e]))))]
                              (if e (throw e) value)))})))

(defmacro delay
  "Something that evaluates body when it is first dereferenced, and only once."
  [& body]
  `(delay* (fn [] ~@body)))

(defn delay? "Whether x came from delay." [x] (instance? Delay x))
(defn force "The value of a delay; anything else as it is." [x] (if (delay? x) @x x))

(defn realized?
  "Whether a lazy sequence, delay, promise or future has its value."
  [x]
  (cond (instance? Cons x) true
        (and (instance? IPending x) (not (seq? x))) (.isRealized x)
        :else (lazy-realized? x)))

(def ^:private Promise (make-class "clojure.core.Promise" [IDeref IPending IFn] []))

(defn promise
  "Something that deliver gives a value once. With one thread, dereferencing it earlier throws."
  []
  (let [box (volatile! nil)]
    (reify* Promise {:isRealized (fn [_] (some? @box))
                     :invoke (fn [this value] (when-not @box (vreset! box [value]) this))
                     :deref (fn ([_ _ timeout-value] (if @box (first @box) timeout-value))
                              ([_] (first (or @box
                                              (throw (IllegalStateException. "Undelivered promise"))))))})))

(defn deliver "Gives a promise its value, unless it has one." [promise value] (promise value))

(defn future-call
  "Calls f at once, and gives a future of the result."
  [f]
  (let [[value e] (try [(f)] (catch Throwable e [nil e]))]
    (reify* Future {:isRealized (fn [_] true)
                    :deref (fn [& _] (if e (throw (ExecutionException. e)) value))})))

(defmacro future "Evaluates body at once, and gives a future of the result." [& body] `(future-call (fn [] ~@body)))
(defn future? "Whether x came from future." [x] (instance? Future x))
(def future-done? "Whether a future has finished, which it always has." realized?)
(defn future-cancel "false, since a future has always finished." [f] false)
(defn future-cancelled? "false, since a future has always finished." [f] false)
(def pmap "The same as map." map)
(defn pcalls "A lazy sequence of the results of the functions." [& fs] (map #(%) fs))

(defmacro pvalues
  "A lazy sequence of the values of the forms."
  [& forms]
  `(pcalls ~@(map (fn [form] `(fn [] ~form)) forms)))

(defmacro locking "Evaluates x and then body." [x & body] `(do ~x ~@body))

(def agent "An atom, for send." atom)

(defn send
  "Sets an agent to (f its-value args...) at once, and gives the agent."
  [agent f & args]
  (apply swap! agent f args) agent)

(def send-off "The same as send." send)
(defn await "nil, since an agent's actions have always finished." [& agents] nil)
(defn shutdown-agents "nil, since there are no threads to stop." [] nil)

(def ref "An atom, for use within dosync." atom)
(def ^:dynamic ^:private *undo* nil)

(defn- in-transaction [f]
  (if *undo*
    (f)
    (binding [*undo* (volatile! ())]
      (try (f)
           (catch Throwable e
             (doseq [[ref old] @*undo*] (reset! ref old))
             (throw e))))))

(defmacro dosync
  "Evaluates body, and undoes its changes to refs if it throws."
  [& body]
  `(in-transaction (fn [] ~@body)))

(defn ensure
  "The value of a ref, within dosync."
  [ref]
  (if *undo* @ref (throw (IllegalStateException. "No transaction running"))))

(defn ref-set
  "Sets a ref, within dosync."
  [ref value]
  (let [old (ensure ref)]
    (vswap! *undo* conj [ref old])
    (reset! ref value)))

(defn alter
  "Sets a ref to (f its-value args...), within dosync."
  [ref f & args]
  (ref-set ref (apply f (ensure ref) args)))

(defmacro io!
  "Evaluates body, and throws within dosync."
  [& body]
  `(do (when *undo* (throw (IllegalStateException. "I/O in transaction"))) ~@body))

(def commute "The same as alter." alter)

(def ^:private taps (atom #{}))
(defn add-tap "Makes tap> call f." [f] (swap! taps conj f) nil)
(defn remove-tap "Undoes add-tap." [f] (swap! taps disj f) nil)
(defn tap> "Calls each function given to add-tap with x. Gives true." [x] (run! #(% x) @taps) true)
