// Objects are handed out one after another,
// until the heap is full. Try --heap-limit 1M.
using System;

class Cell { public Cell Next; }

class Block
{
    public Block Next;
    public byte[] Data = new byte[20000];
    public Block(Block next) { Next = next; }
}

class Program
{
    static void Main()
    {
        Cell first = new Cell();
        Cell second = new Cell();
        Cell third = new Cell();

        // 2MB of garbage: collections make room
        byte[] scrap = null;
        for (int i = 0; i < 100; i++)
            scrap = new byte[20000];

        // 2MB that stays alive: they cannot
        Block chain = null;
        int kept = 0;
        try {
            for (; kept < 100; kept++)
                chain = new Block(chain);
        } catch (OutOfMemoryException) {
            chain = null;    // now there is room
            Console.WriteLine("out of memory");
        }
        Console.WriteLine(kept);
    }
}
