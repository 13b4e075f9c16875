// A collection frees what no root reaches,
// and slides the survivors together.
using System;

class Node
{
    public int Value;
    public Node Next;
    public Node(int value) { Value = value; }
}

class Program
{
    static Node kept;

    static void Main()
    {
        Node lost = new Node(1);
        Node head = new Node(2);
        Node ring = new Node(3);
        head.Next = new Node(4);
        kept = new Node(5);
        ring.Next = ring;    // a cycle is no root

        lost = null;
        ring = null;
        GC.Collect();        // frees 1 and 3

        Node young = new Node(6);
        GC.Collect();        // survivors age again
        Console.WriteLine(head.Next.Value);
    }
}
