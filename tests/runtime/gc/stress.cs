// Threads rewire seeded random graphs of every kind of object, and check them against a model that
// holds only numbers. Arguments: the seed, and the steps for each thread.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

struct Pair { public long Stamp; public Node Node; }

class Node
{
    public int Id, Hash;
    public int[] Payload;
    public Node[] Edges;
    public Pair[] Pairs;
    public object Box;
    // The model: the ids that each reference must lead to, or 0.
    public int[] EdgeIds, PairIds;
    public int BoxId;
}

class Mortal : Node
{
    public static int Finalized;
    public static Node Risen;

    ~Mortal()
    {
        Stress.Check(this, Id);
        Finalized++;
        if (Id % 3 == 0) Risen = this;
    }
}

unsafe class Stress
{
    const int Roots = 64, Handles = 8;
    static int lastId;
    static Pair sharedPair;
    static readonly Node[] shared = new Node[22000]; // a large object, whose cards matter
    static readonly ConditionalWeakTable<Node, Node> notes = new ConditionalWeakTable<Node, Node>();
    [ThreadStatic] static Node ownNode;

    readonly Node[] roots = new Node[Roots];
    readonly WeakReference[] weak = new WeakReference[Roots];
    readonly int[] weakIds = new int[Roots];
    readonly GCHandle[] pins = new GCHandle[Handles];
    readonly IntPtr[] pinnedAt = new IntPtr[Handles];
    uint state;

    int Next(int bound)
    {
        state ^= state << 13; state ^= state >> 17; state ^= state << 5;
        return (int)(state % (uint)bound);
    }

    static void Require(bool holds, string what)
    {
        if (holds) return;
        Console.WriteLine("broken: " + what);
        Environment.Exit(2);
    }

    static int Stride(int[] payload) { return 1 + payload.Length / 16; }

    public static void Check(Node node, int id)
    {
        Require((node == null ? 0 : node.Id) == id, "a reference");
        if (node == null) return;
        for (int i = 0; i < node.Payload.Length; i += Stride(node.Payload))
            Require(node.Payload[i] == id * 31 + i, "a payload");
        Require(node.Hash == 0 || node.Hash == node.GetHashCode(), "a hash code");
    }

    Node Make()
    {
        Node node = Next(12) == 0 ? new Mortal() : new Node();
        int kind = Next(200), edges = Next(5);
        lock (node)
        {
            var payload = new int[kind == 0 ? 21000 + Next(9000) : kind < 8 ? Next(2000) : Next(12)];
            int id = Interlocked.Increment(ref lastId);
            for (int i = 0; i < payload.Length; i += Stride(payload)) payload[i] = id * 31 + i;
            node.Id = id;
            node.Payload = payload;
            node.Edges = new Node[edges];
            node.EdgeIds = new int[edges];
            node.Pairs = new Pair[2];
            node.PairIds = new int[2];
            if (Next(4) == 0) node.Hash = node.GetHashCode();
        }
        return node;
    }

    Node Any()
    {
        int index = Next(Roots);
        Node node = roots[index] ?? (roots[index] = Make());
        for (int hops = Next(4); hops > 0 && node.Edges.Length > 0; hops--)
            node = node.Edges[Next(node.Edges.Length)] ?? node;
        return node;
    }

    void Walk(Node node, int depth)
    {
        if (node == null || depth == 0) return;
        lock (node)
        {
            Check(node, node.Id);
            for (int i = 0; i < node.Edges.Length; i++) Check(node.Edges[i], node.EdgeIds[i]);
            for (int i = 0; i < 2; i++) Check(node.Pairs[i].Node, node.PairIds[i]);
            Check(node.Box == null ? null : ((Pair)node.Box).Node, node.BoxId);
        }
        Node note;
        if (notes.TryGetValue(node, out note)) Check(note.Edges[0], node.Id);
        foreach (Node edge in node.Edges) Walk(edge, depth - 1);
    }

    void Churn()
    {
        for (int i = Next(6); i > 0; i--) GC.KeepAlive(new byte[Next(3000)]);
        if (Next(40) == 0) GC.Collect(Next(8) == 0 ? 2 : Next(2));
    }

    // Only these managed pointers keep their objects alive.
    void ThroughPointers(ref Pair pair, ref int last)
    {
        Node node = Make();
        pair.Node = node;
        last = node.Id;
        node = null;
        Churn();
        Check(pair.Node, last);
    }

    void Link()
    {
        Node from = Any(), to = Next(2) == 0 ? Make() : Any();
        lock (from)
        {
            int index = Next(7);
            if (index < from.Edges.Length) { from.Edges[index] = to; from.EdgeIds[index] = to.Id; }
            else if (index == 6) { from.Box = new Pair { Node = to }; from.BoxId = to.Id; }
            else if (index == 5) { Array.Copy(new[] { new Pair { Node = to } }, from.Pairs, 1); from.PairIds[0] = to.Id; }
            else { from.Pairs[1] = new Pair { Node = to }; from.PairIds[1] = to.Id; }
        }
    }

    void Share()
    {
        int index = Next(40) * 541;
        Walk(Interlocked.Exchange(ref shared[index], Any()), 2);
        lock (shared)
        {
            Check(sharedPair.Node, (int)sharedPair.Stamp);
            Node node = Make();
            sharedPair = new Pair { Node = node, Stamp = node.Id };
        }
        Walk(ownNode, 1);
        ownNode = Make();
        Walk(Mortal.Risen, 2);
    }

    void Pin()
    {
        int index = Next(Handles);
        if (pins[index].IsAllocated)
        {
            fixed (int* now = (int[])pins[index].Target)
                Require(now == null || (IntPtr)now == pinnedAt[index], "a pinned handle");
            pins[index].Free();
        }
        pins[index] = GCHandle.Alloc((Next(2) == 0 ? Make() : Any()).Payload, GCHandleType.Pinned);
        pinnedAt[index] = pins[index].AddrOfPinnedObject();
    }

    void Fix()
    {
        var array = new int[1 + Next(20)];
        fixed (int* last = &array[array.Length - 1])
        {
            Churn();
            *last = 99;
        }
        Require(array[array.Length - 1] == 99, "a fixed pointer");
    }

    void Weaken()
    {
        int index = Next(Roots);
        var target = weak[index] == null ? null : (Node)weak[index].Target;
        if (target != null) Check(target, weakIds[index]);
        else Require(roots[index] == null || roots[index].Id != weakIds[index] || roots[index] is Mortal, "a weak reference");
        roots[index] = Make();
        weak[index] = new WeakReference(roots[index], Next(2) == 0);
        weakIds[index] = roots[index].Id;
    }

    void Annotate()
    {
        notes.GetValue(Any(), key => new Node { Edges = new[] { key } });
    }

    void Step()
    {
        switch (Next(12))
        {
        case 0: roots[Next(Roots)] = Make(); break;
        case 1: Walk(Any(), 3); break;
        case 2: ThroughPointers(ref (new Pair[3])[2], ref (new int[2])[1]); break;
        case 3: Share(); break;
        case 4: Pin(); break;
        case 5: Fix(); break;
        case 6: Weaken(); break;
        case 7: Annotate(); break;
        case 8: Churn(); break;
        default: Link(); break;
        }
    }

    static void Main(string[] arguments)
    {
        int seed = int.Parse(arguments[0]), steps = int.Parse(arguments[1]);
        var threads = new Thread[3];
        for (int i = 0; i < threads.Length; i++)
        {
            var worker = new Stress { state = (uint)(seed * 7919 + i + 1) * 2654435761u | 1 };
            threads[i] = new Thread(() => {
                for (int step = 0; step < steps; step++) worker.Step();
                foreach (Node root in worker.roots) worker.Walk(root, 3);
            });
            threads[i].Start();
        }
        foreach (Thread thread in threads) thread.Join();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Console.WriteLine(Mortal.Finalized > 0 ? "intact" : "nothing was finalized");
    }
}
