class Node { public int Value; public Node Next; }

class Program
{
    static void Main()
    {
        Node head = null;
        long sum = 0;
        for (int i = 0; i < 100000; i++)
        {
            head = new Node { Value = i, Next = i % 20 == 0 ? null : head };
            object box = i;
            sum += (int)box;
        }
    }
}
