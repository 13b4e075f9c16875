// Threads lose their turns with every kind of pointer on the evaluation stack, while the others
// allocate and collect. Nothing here is shared without protection, so the output never varies.
using System;
using System.Collections.Concurrent;
using System.Linq;
using System.Threading;

class Node
{
    public int Value;
    public Node Next;
    public Pair Pair;
    public Node(int value, Node next) { Value = value; Next = next; }
}

struct Pair
{
    public Node Left;
    public long Weight;
    public Node Right;
    public Pair(Node left, Node right) { Left = left; Weight = 1; Right = right; }
}

static class Late<T>
{
    public static readonly Node Made;
    static Late()
    {
        Interlocked.Increment(ref Jostle.Initializers);
        for (int i = 0; i < 300; i++) Made = new Node(i, null);
    }
}

class Jostle
{
    const int Threads = 4;
    public static int Initializers;
    static int rounds = 60, locked, swapped;
    static long interlocked, total;
    static readonly object gate = new object();
    static readonly ConcurrentDictionary<int, int> counts = new ConcurrentDictionary<int, int>();
    static readonly ConcurrentQueue<Node> queue = new ConcurrentQueue<Node>();
    [ThreadStatic] static Pair own;

    // The garbage before it makes the node move at the next collection.
    static Node Fresh(int value)
    {
        GC.KeepAlive(new byte[value % 5 * 4]);
        return new Node(value, null);
    }

    static int Add(Pair pair, ref int inner, object box, int more)
    {
        return pair.Left.Value + pair.Right.Value + inner + (int)box + more;
    }

    // These loops allocate nothing, so that a turn's cycles run out among their instructions.
    static int Pointers(int n)
    {
        Node a = Fresh(n), b = Fresh(n + 1);
        var nodes = new[] { a, b };
        var pairs = new[] { new Pair(a, b), new Pair(b, a) };
        var grid = new int[2, 2];
        object box = n;
        int sum = 0;
        for (int i = 0; i < 40; i++)
        {
            nodes[i & 1].Value += (i % 3 == 0 ? a : b).Value & 7;
            pairs[i & 1].Weight += i;
            grid[i & 1, 1] += a.Value;
            (i % 5 == 0 ? a : b).Pair = own = pairs[~i & 1];
            a.Next = b.Next = nodes[sum & 1];
            sum += Add(own, ref a.Next.Value, box, i * i) + (int)b.Pair.Weight;
        }
        return sum + grid[0, 1] + grid[1, 1];
    }

    static unsafe int Pins(int n)
    {
        Node node = Fresh(n);
        var numbers = new int[4];
        string text = new string('a', 3);
        int sum = 0;
        for (int i = 0; i < 40; i++)
        {
            fixed (int* field = &node.Value) *field += i;
            fixed (void* first = numbers) ((int*)first)[i & 3] += i;
            fixed (char* letters = text) sum += letters[i % 3];
            Span<int> tail = new Span<int>(numbers).Slice(1);
            tail[i % 3] += node.Value;
        }
        return sum + node.Value + numbers.Sum();
    }

    // Mono's library reaches these bytes through a pointer that it does not pin.
    static int Bytes(int n)
    {
        GC.KeepAlive(Fresh(n));
        var numbers = new int[2];
        for (int i = 0; i < 200; i++)
            Buffer.SetByte(numbers, i & 7, (byte)(Buffer.GetByte(numbers, i & 7) + 1));
        return numbers[0] + numbers[1];
    }

    public static Node HalfBuilt(int n)
    {
        return new Node(n, new Node(n * 3, Fresh(n)) { Pair = new Pair(Fresh(1), Fresh(2)) });
    }

    static int Handlers(int n)
    {
        Node node = Fresh(n);
        try
        {
            try { throw new ArgumentException(n.ToString()); }
            finally { for (int i = 0; i < 50; i++) node.Value += i; }
        }
        catch (ArgumentException e) when (e.Message.Length + node.Value > 0)
        {
            for (int i = 0; i < 50; i++) node.Value += e.Message[0];
        }
        return node.Value;
    }

    static void Share(int n)
    {
        for (int i = 0; i < 20; i++)
        {
            lock (gate) locked++;
            Interlocked.Increment(ref interlocked);
            int seen;
            do seen = swapped; while (Interlocked.CompareExchange(ref swapped, seen + 1, seen) != seen);
        }
        counts.AddOrUpdate(n % 7, 1, (key, count) => count + 1);
        queue.Enqueue(Fresh(n));
    }

    static void Work()
    {
        var halfBuilt = typeof(Jostle).GetMethod("HalfBuilt");
        long sum = Late<int>.Made.Value + Late<string>.Made.Value;
        for (int n = 0; n < rounds; n++)
        {
            var built = (Node)halfBuilt.Invoke(null, new object[] { n });
            sum += Pointers(n) + Pins(n) + Bytes(n) + Handlers(n);
            sum += built.Next.Value + built.Next.Pair.Right.Value;
            Share(n);
            if (n % 2 == 0) GC.Collect(0);
        }
        Interlocked.Add(ref total, sum);
    }

    static void Main(string[] args)
    {
        if (args.Length > 0) rounds = int.Parse(args[0]);
        var threads = Enumerable.Range(0, Threads).Select(i => new Thread(Work)).ToList();
        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());
        Console.WriteLine(string.Join(" ", total, Initializers, locked, interlocked, swapped,
                                      counts.Values.Sum(), queue.Sum(node => node.Value)));
    }
}
