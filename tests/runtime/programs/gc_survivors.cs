// Structures that are rebuilt and checked while garbage drives collections of every generation.
using System;

class Tree
{
    public Tree Left, Right;
    public int Key;
    public string Label;

    public static Tree Insert(Tree tree, int key)
    {
        if (tree == null) return new Tree { Key = key, Label = key.ToString() };
        if (key < tree.Key) tree.Left = Insert(tree.Left, key);
        else tree.Right = Insert(tree.Right, key);
        return tree;
    }

    public static long Fold(Tree tree) =>
        tree == null ? 1 : Fold(tree.Left) * 31 + tree.Label[0] * tree.Key + Fold(tree.Right) * 7;
}

class Ring { public Ring Next; public byte[] Payload; }

struct Slot { public byte Tag; public object Item; }

static class GcSurvivors
{
    static Slot inStatic;

    static string Churn(int count)
    {
        for (int i = 0; i < count; i++) GC.KeepAlive(new byte[2000]);
        GC.Collect(0);
        return "c" + count;
    }

    static void Main()
    {
        Tree tree = null;
        var ring = new Ring { Payload = new byte[1] };
        ring.Next = ring;
        var slots = new Slot[300];
        var large = new object[22000]; // on the large-object heap
        GC.Collect();
        GC.Collect();

        // From here on, only old objects point to the young ones.
        for (int round = 0; round < 12; round++)
        {
            for (int i = 0; i < 10; i++) tree = Tree.Insert(tree, (round * 10 + i) * 73 % 127);
            ring.Next = new Ring { Next = ring.Next, Payload = new byte[round + 1] };
            ring.Next.Payload[round] = (byte)(round * 20);
            slots[round * 25] = new Slot { Tag = (byte)round, Item = round * 1.5 };
            Array.Copy(slots, round * 25, slots, 299 - round, 1);
            large[round * 1999] = "big" + round;
            inStatic.Item = new[] { round };
            // The first operand waits on the evaluation stack during the collection.
            Console.WriteLine(string.Concat(Tree.Fold(tree).ToString(), " ", Churn(20)));
            if (round % 4 == 3) GC.Collect(round / 4);
        }

        for (Ring r = ring.Next; r != ring; r = r.Next) Console.Write(r.Payload[r.Payload.Length - 1] + " ");
        for (int round = 0; round < 12; round++)
            Console.WriteLine(slots[round * 25].Item + " " + slots[299 - round].Item + " " + large[round * 1999]);
        Console.WriteLine(((int[])inStatic.Item)[0]);
    }
}
