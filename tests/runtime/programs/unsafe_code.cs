// Pointers, pinning across collections, and stackalloc.
using System;

struct Sample
{
    public short Channel;
    public int Level;
}

unsafe struct Node
{
    public int Value;
    public Node* Next;
}

static unsafe class UnsafeCode
{
    static int SumOfSquares(int count)
    {
        int* squares = stackalloc int[count];
        for (int i = 0; i < count; i++) squares[i] = i * i;
        int total = count > 1 ? SumOfSquares(count / 2) : 0;
        for (int* p = squares; p < squares + count; p++) total += *p;
        return total;
    }

    static void Redirect(int** pointer, int* target) => *pointer = target;

    static void Main()
    {
        int a = 1, b = 2;
        int* p = &a;
        *p += 10;
        Redirect(&p, &b);
        *p *= a;
        Console.WriteLine(a + " " + b + " " + SumOfSquares(100));

        var bytes = new byte[16];
        fixed (byte* start = bytes)
        {
            GC.Collect();
            *(long*)(start + 3) = 0x1122334455667788;
            *(float*)(start + 12) = 1;
            Console.WriteLine(*(short*)(start + 3) + " " + ((int*)(start + 12) - (int*)start));
        }
        Console.WriteLine(BitConverter.ToString(bytes));
        fixed (byte* empty = new byte[0]) Console.WriteLine(empty == null);

        string text = new string('a', 5);
        fixed (char* letters = text)
        {
            for (int i = 0; letters[i] != 0; i++) letters[i] += (char)i;
            Console.WriteLine(text + " " + new string(letters + 2) + " " + new string(letters, 1, 2));
        }

        var samples = new Sample[3];
        fixed (Sample* first = &samples[0])
            for (Sample* s = first; s != first + 3; s++) s->Level = (int)((byte*)s - (byte*)first);
        Console.WriteLine(samples[2].Level);

        Node* nodes = stackalloc Node[4];
        for (int i = 0; i < 4; i++) nodes[i] = new Node { Value = i * 3, Next = i > 0 ? nodes + i - 1 : null };
        for (Node* node = &nodes[3]; node != null; node = node->Next) Console.WriteLine(node->Value);
    }
}
