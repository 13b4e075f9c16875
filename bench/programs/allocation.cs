// Many short-lived objects, beside a search tree whose old versions are dropped as it grows.
using System;

class Node
{
    public readonly Node Left, Right;
    public readonly int Key;

    public Node(Node left, int key, Node right) { Left = left; Key = key; Right = right; }
}

static class Allocation
{
    static Node Full(int depth) => depth == 0 ? null : new Node(Full(depth - 1), depth, Full(depth - 1));

    static Node With(Node tree, int key)
    {
        if (tree == null) return new Node(null, key, null);
        return key < tree.Key ? new Node(With(tree.Left, key), tree.Key, tree.Right)
                              : new Node(tree.Left, tree.Key, With(tree.Right, key));
    }

    static long Sum(Node tree) => tree == null ? 0 : Sum(tree.Left) + tree.Key + Sum(tree.Right);

    static void Main()
    {
        var random = new Random(2);
        Node kept = null;
        long total = 0;
        for (int round = 0; round < 250; round++)
        {
            for (int i = 0; i < 1000; i++) kept = With(kept, random.Next(1000000));
            total += Sum(Full(15));
        }
        Console.WriteLine(total + " " + Sum(kept));
    }
}
